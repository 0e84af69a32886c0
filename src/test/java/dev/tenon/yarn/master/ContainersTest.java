package dev.tenon.yarn.master;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.util.Records;
import org.junit.jupiter.api.Test;

class ContainersTest {
    private static ContainerRequest request(long size, String... hosts) {
        return ContainerRequest.newBuilder()
                .capability(Resource.newInstance(1024, 1))
                .priority(Priority.newInstance(1))
                .nodes(hosts)
                .allocationRequestId(size)
                .build();
    }

    private static Container granted(long size, String host) {
        Container container = Records.newRecord(Container.class);
        container.setNodeId(NodeId.newInstance(host, 1));
        container.setAllocationRequestId(size);
        return container;
    }

    @Test
    void aGrantAnswersARequestOfItsSizeForItsHostOrElseForAnyHost() {
        List<ContainerRequest> requests = List.of(request(1, "a"), request(1), request(1, "b", "c"), request(2, "d"));

        assertThat(Containers.answeredBy(granted(1, "c"), requests)).containsSame(requests.get(2));
        assertThat(Containers.answeredBy(granted(1, "d"), requests)).containsSame(requests.get(1));
        assertThat(Containers.answeredBy(granted(2, "a"), requests)).containsSame(requests.get(3));
        assertThat(Containers.answeredBy(granted(3, "a"), requests)).isEmpty();
    }
}
