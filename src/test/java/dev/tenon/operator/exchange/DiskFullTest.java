package dev.tenon.operator.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.common.TenonException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hdfs.protocol.DSQuotaExceededException;
import org.apache.hadoop.hdfs.protocol.NSQuotaExceededException;
import org.apache.hadoop.ipc.RemoteException;
import org.junit.jupiter.api.Test;

class DiskFullTest {
    @Test
    void aFullDiskOrQuotaEndsTheStatement() {
        for (IOException full : List.of(
                new IOException("No space left on device"),
                new FileNotFoundException("/data/f (Disk quota exceeded)"),
                new IOException("Cannot close", new DSQuotaExceededException(1, 2)),
                new RemoteException(NSQuotaExceededException.class.getName(), "of directory /data"))) {
            assertThatThrownBy(() -> DiskFull.explain(full, "/data/f"))
                    .isInstanceOf(TenonException.class)
                    .hasMessageContaining("no room left in /data");
        }
    }

    @Test
    void wordsInAPathAreNoFullDisk() {
        for (String folder : List.of("quotations", "Quota exceeded", "No space left on device")) {
            IOException passing = new IOException("Lost the pipeline of /warehouse/" + folder + "/f");
            assertThat(DiskFull.explain(passing, "/warehouse/" + folder + "/f")).isSameAs(passing);
        }
    }
}
