package dev.tenon.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.storage.format.Libdeflate;
import dev.tenon.storage.format.orc.codec.Deflate;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Random;
import org.apache.orc.CompressionCodec;
import org.apache.orc.impl.ZlibCodec;
import org.junit.jupiter.api.Test;

/** A stream is written as a letter for each block: {@code n} for noise, {@code z} for zeros, and {@code Z} once those are compressed. */
class DeflateTest {
    private static final int BLOCK_BYTES = 4096;

    @Test
    void strayNoiseCostsItsNeighboursNothing() throws IOException {
        assertThat(written("nznzznz", Libdeflate.FAST)).isEqualTo("nZnZZnZ");
    }

    @Test
    void afterMuchNoiseSomeBlocksGoUntriedAndThenCompressingResumes() throws IOException {
        assertThat(written("nnnnzzzzznz", Libdeflate.FAST)).isEqualTo("nnnnzzzZZnZ");
        assertThat(written("n".repeat(96) + "z".repeat(17), Libdeflate.FAST)).endsWith("nz" + "z".repeat(14) + "ZZ");
    }

    @Test
    void whoeverAsksForSmallFilesHasEveryBlockTried() throws IOException {
        assertThat(written("nnnnzz", Libdeflate.SMALL)).isEqualTo("nnnnZZ");
    }

    private static String written(String blocks, int level) throws IOException {
        CompressionCodec codec = Deflate.replacing(new ZlibCodec(), level).orElseThrow();
        Random random = new Random(1);
        StringBuilder fates = new StringBuilder();
        for (int index = 0; index < blocks.length(); index++) {
            char kind = blocks.charAt(index);
            byte[] block = new byte[BLOCK_BYTES];
            if (kind == 'n') {
                random.nextBytes(block);
            }
            boolean compressed = codec.compress(
                    ByteBuffer.wrap(block), ByteBuffer.allocate(BLOCK_BYTES), null, codec.getDefaultOptions());
            fates.append(compressed ? Character.toUpperCase(kind) : kind);
        }
        return fates.toString();
    }
}
