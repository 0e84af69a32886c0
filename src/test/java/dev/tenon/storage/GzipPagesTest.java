package dev.tenon.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.tenon.storage.format.Libdeflate;
import dev.tenon.storage.format.parquet.file.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parquet's GZIP agrees with the JDK's, whether or not libdeflate loads. */
class GzipPagesTest {
    private static final int MARGIN = 3;

    private final Codec codec = new Codec(CompressionCodec.GZIP);

    @Test
    void theJdkReadsWhatIsWritten() throws IOException {
        byte[] text = "tongue and groove, ".repeat(500).getBytes(UTF_8);
        for (int size : new int[] {0, 1, text.length - 1}) {
            assertThat(new GZIPInputStream(new ByteArrayInputStream(codec.compress(text, size, true))).readAllBytes())
                    .isEqualTo(Arrays.copyOf(text, size));
        }
    }

    @Test
    void aPageMayHaveSeveralMembersAndPadding() throws IOException {
        assertThat(read(members(""), 0)).isEmpty();
        assertThat(read(members("one", "", "two", ""), 6)).isEqualTo("onetwo");
        byte[] page = members("one");
        assertThat(read(Arrays.copyOf(page, page.length + 5), 3)).isEqualTo("one");
    }

    @Test
    void aWrongSizeOrChecksumIsRefused() throws IOException {
        byte[] page = members("one", "two");
        for (int size : new int[] {0, 3, 5, 7}) {
            assertThatException().as("size " + size).isThrownBy(() -> read(page, size));
        }
        assertThatException().isThrownBy(() -> read(Arrays.copyOf(page, page.length - 1), 6));
        page[page.length - 2 * Integer.BYTES]++;
        assertThatException().isThrownBy(() -> read(page, 6));
    }

    @Test
    void allOfThatHoldsWhereTheLibraryCannotBeUnpacked(@TempDir Path folder) throws Exception {
        assertThat(Libdeflate.LOADS).isTrue();
        CappedJvm.run(GzipPagesTest.class, folder, "-Djava.io.tmpdir=" + Files.createFile(folder.resolve("no-folder")));
    }

    public static void main(String[] arguments) throws IOException {
        assertThat(Libdeflate.LOADS).isFalse();
        GzipPagesTest test = new GzipPagesTest();
        test.theJdkReadsWhatIsWritten();
        test.aPageMayHaveSeveralMembersAndPadding();
        test.aWrongSizeOrChecksumIsRefused();
    }

    private static byte[] members(String... texts) throws IOException {
        ByteArrayOutputStream page = new ByteArrayOutputStream();
        for (String text : texts) {
            try (OutputStream member = new GZIPOutputStream(page)) {
                member.write(text.getBytes(UTF_8));
            }
        }
        return page.toByteArray();
    }

    /** Both ranges lie within longer arrays, as they do in a reader. */
    private String read(byte[] page, int size) throws IOException {
        byte[] source = new byte[page.length + 2 * MARGIN];
        System.arraycopy(page, 0, source, MARGIN, page.length);
        byte[] target = new byte[size + 2 * MARGIN];
        codec.decompress(source, MARGIN, page.length, target, MARGIN, size);
        return new String(target, MARGIN, size, UTF_8);
    }
}
