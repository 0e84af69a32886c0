package dev.tenon.operator.exchange;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;

/** Turns batches into {@link Block}s. A task has one, whose digest therefore covers all that the task stored. */
public final class BlockEncoder {
    private byte[] plain = new byte[0];
    private byte[] compressed = new byte[0];
    private int position;
    private long digest;

    public long digest() {
        return digest;
    }

    /** The digest covers the {@code destination} too: the same rows sent elsewhere are not the same output. */
    byte[] encode(Batch batch, int destination) {
        position = 0;
        putVectors(batch.columns());

        LZ4Compressor compressor = LZ4Factory.fastestInstance().fastCompressor();
        int worstCase = compressor.maxCompressedLength(position);
        compressed = compressed.length < worstCase ? new byte[worstCase] : compressed;
        int stored = Math.min(position, compressor.compress(plain, 0, position, compressed, 0, worstCase));

        byte[] block = new byte[Block.HEADER_BYTES + stored];
        System.arraycopy(stored < position ? compressed : plain, 0, block, Block.HEADER_BYTES, stored);
        Block.INTS.set(block, Block.ROWS, batch.size());
        Block.INTS.set(block, Block.PLAIN_LENGTH, position);
        Block.INTS.set(block, Block.STORED_LENGTH, stored);
        int checksum = Block.checksum(block, block, Block.HEADER_BYTES, stored);
        Block.INTS.set(block, Block.CHECKSUM, checksum);
        // Of the plain bytes, since a node without the native compressor stores others.
        CRC32C content = new CRC32C();
        content.update(plain, 0, position);
        digest = Hashing.combine(
                Hashing.combine(digest, destination), ((long) batch.size() << Integer.SIZE) | content.getValue());
        return block;
    }

    private void putVectors(List<Vector> vectors) {
        putInt(vectors.size());
        vectors.forEach(this::putVector);
    }

    private void putVector(Vector vector) {
        boolean[] nulls = vector.nulls();
        if (vector instanceof LongVector longs) {
            putHead(Block.LONGS, nulls);
            putWords(withoutNoise(longs.values(), nulls));
        } else if (vector instanceof PairVector pairs) {
            putHead(Block.PAIRS, nulls);
            putWords(withoutNoise(pairs.high(), nulls));
            putWords(withoutNoise(pairs.low(), nulls));
        } else if (vector instanceof BytesVector strings) {
            putStrings(strings);
        } else if (vector instanceof ListVector lists) {
            putHead(Block.LISTS, nulls);
            putLengths(lists.slices());
            putVector(lists.packed().elements());
        } else {
            putHead(Block.STRUCTS, nulls);
            putVectors(((StructVector) vector).members());
        }
    }

    private void putStrings(BytesVector strings) {
        byte[] data = strings.data();
        long total = Slices.totalLength(strings.slices());
        boolean shared = data.length < total;
        putHead(shared ? Block.SHARED_BYTES : Block.PACKED_BYTES, strings.nulls());
        putLengths(strings.slices());
        if (shared) {
            long[] starts = new long[strings.size()];
            for (int row = 0; row < starts.length; row++) {
                starts[row] = strings.start(row);
            }
            putWords(starts);
            putInt(data.length);
            makeRoom(data.length);
            putBytes(data, 0, data.length);
        } else {
            makeRoom(total);
            for (long slice : strings.slices()) {
                Bytes.copy(data, Slices.start(slice), plain, position, Slices.length(slice));
                position += Slices.length(slice);
            }
        }
    }

    private void putLengths(long[] slices) {
        long[] lengths = new long[slices.length];
        for (int row = 0; row < lengths.length; row++) {
            lengths[row] = Slices.length(slices[row]);
        }
        putWords(lengths);
    }

    private void putHead(byte tag, boolean @Nullable [] nulls) {
        makeRoom(2);
        plain[position++] = tag;
        plain[position++] = (byte) (nulls == null ? 0 : 1);
        if (nulls != null) {
            int length = (nulls.length + 7) / Byte.SIZE;
            makeRoom(length);
            Arrays.fill(plain, position, position + length, (byte) 0);
            for (int row = 0; row < nulls.length; row++) {
                plain[position + (row >>> 3)] |= (byte) ((nulls[row] ? 1 : 0) << (row & 7));
            }
            position += length;
        }
    }

    /** Gives NULL rows the word of a real row, since whatever they hold could widen the whole array. */
    private static long[] withoutNoise(long[] words, boolean @Nullable [] nulls) {
        if (nulls == null) {
            return words;
        }
        int real = 0;
        while (real < nulls.length && nulls[real]) {
            real++;
        }
        long filler = real < nulls.length ? words[real] : 0;
        long[] quiet = new long[words.length];
        for (int row = 0; row < words.length; row++) {
            quiet[row] = nulls[row] ? filler : words[row];
        }
        return quiet;
    }

    private void putWords(long[] words) {
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        for (long word : words) {
            least = Math.min(least, word);
            most = Math.max(most, word);
        }
        int width = (Long.SIZE - Long.numberOfLeadingZeros(most - least) + 7) / Byte.SIZE;
        makeRoom(1 + Long.BYTES + (long) width * words.length);
        byte[] target = plain;
        target[position] = (byte) width;
        Block.WORDS.set(target, position + 1, least);
        int next = position + 1 + Long.BYTES;
        for (long word : words) {
            // Writes eight bytes and keeps `width` of them: the next word overwrites the rest.
            Block.WORDS.set(target, next, word - least);
            next += width;
        }
        position = next;
    }

    private void putInt(int value) {
        makeRoom(Integer.BYTES);
        Block.INTS.set(plain, position, value);
        position += Integer.BYTES;
    }

    private void putBytes(byte[] source, int start, int length) {
        System.arraycopy(source, start, plain, position, length);
        position += length;
    }

    private void makeRoom(long bytes) {
        long needed = position + bytes + Long.BYTES;
        if (needed > plain.length) {
            plain = Arrays.copyOf(plain, Math.toIntExact(needed + needed / 4));
        }
    }
}
