package dev.tenon.fs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JoinedRangesTest {
    private static int requests;

    /** Local files under another scheme, whose reads are counted. */
    public static final class Counting extends RawLocalFileSystem {
        @Override
        public URI getUri() {
            return URI.create("counting:///");
        }

        @Override
        public FSDataInputStream open(Path path, int bufferSize) throws IOException {
            return new FSDataInputStream(super.open(path, bufferSize)) {
                @Override
                public int read(long position, byte[] buffer, int offset, int length) throws IOException {
                    requests++;
                    return super.read(position, buffer, offset, length);
                }
            };
        }
    }

    @Test
    void neighboursTakeOneRequestAndDistantRangesTheirOwn(@TempDir java.nio.file.Path folder) throws Exception {
        Random random = new Random(1);
        byte[] bytes = new byte[4_000_000];
        random.nextBytes(bytes);
        java.nio.file.Path file = Files.write(folder.resolve("file"), bytes);
        List<FileRange> ranges = new ArrayList<>();
        for (int stream = 0; stream < 120; stream++) {
            ranges.add(FileRange.createFileRange(stream * 2000L, 1 + random.nextInt(2000)));
        }
        ranges.add(FileRange.createFileRange(500_000, 2_000_000));
        ranges.add(FileRange.createFileRange(bytes.length - 10, 10));
        Collections.shuffle(ranges, random);
        Configuration hadoop = new Configuration(false);
        hadoop.setClass("fs.counting.impl", Counting.class, FileSystem.class);

        try (InputFile input = new InputFile("counting:" + file, bytes.length, hadoop)) {
            input.asFileSystem().open(input.path(), 0).readVectored(ranges, ByteBuffer::allocate);
        }

        assertThat(requests).isEqualTo(3);
        for (FileRange range : ranges) {
            assertThat(range.getData().get())
                    .isEqualTo(ByteBuffer.wrap(bytes, (int) range.getOffset(), range.getLength()));
        }
    }
}
