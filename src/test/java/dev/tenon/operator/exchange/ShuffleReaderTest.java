package dev.tenon.operator.exchange;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.plan.task.ShuffleFile;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShuffleReaderTest {
    private static List<ShuffleFile> files(IntUnaryOperator nodeOfFile) {
        return IntStream.range(0, 100)
                .mapToObj(file -> new ShuffleFile("f" + file, "node" + nodeOfFile.applyAsInt(file) + ":1", 4096))
                .toList();
    }

    @Test
    void aWaveOfReadersStartsEvenlyOverTheNodesInAnOrderThatOutlastsReruns() {
        List<ShuffleFile> files = files(file -> file / 10);
        assertThat(IntStream.range(700, 800)
                        .mapToObj(partition ->
                                ShuffleReader.inTurn(files, partition).get(0))
                        .collect(groupingBy(ShuffleFile::node, counting()))
                        .values())
                .hasSize(10)
                .allMatch(readers -> readers <= 12);

        List<ShuffleFile> order = ShuffleReader.inTurn(files, 5);
        assertThat(order).containsExactlyInAnyOrderElementsOf(files);
        assertThat(ShuffleReader.inTurn(files(file -> file % 3), 5))
                .extracting(ShuffleFile::name)
                .isEqualTo(order.stream().map(ShuffleFile::name).toList());
    }
}
