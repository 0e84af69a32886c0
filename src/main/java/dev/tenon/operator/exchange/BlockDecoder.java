package dev.tenon.operator.exchange;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;

/** Reads {@link Block}s from a stream: a header, then the body if it is wanted. */
final class BlockDecoder {
    private final byte[] header = new byte[Block.HEADER_BYTES];
    private byte[] stored = new byte[0];
    private byte[] decompressed = new byte[0];
    private byte[] plain = new byte[0];
    private int position;

    /** The dictionaries of the last block, in the order of its columns. */
    private final List<byte[]> dictionaries = new ArrayList<>();

    private int nextDictionary;

    void readHeader(InputStream in) throws IOException {
        readFully(in, header, header.length);
        if (rows() <= 0 || storedLength() <= 0 || storedLength() > Block.field(header, Block.PLAIN_LENGTH)) {
            throw new IOException("a block's header is corrupt");
        }
    }

    int rows() {
        return Block.field(header, Block.ROWS);
    }

    /** Of the whole block, with its header. */
    long length() {
        return (long) Block.HEADER_BYTES + storedLength();
    }

    private int storedLength() {
        return Block.field(header, Block.STORED_LENGTH);
    }

    Batch readBody(InputStream in) throws IOException {
        int length = storedLength();
        if (stored.length < length + (long) Long.BYTES) {
            // The length is not checked yet, so the buffer grows only as far as the stream really goes.
            byte[] body = in.readNBytes(length);
            stored = Arrays.copyOf(body, body.length + body.length / 4 + Long.BYTES);
            requireWhole(body.length, length);
        } else {
            readFully(in, stored, length);
        }
        if (Block.checksum(header, stored, 0, length) != Block.field(header, Block.CHECKSUM)) {
            throw new IOException("a block does not match its checksum");
        }
        int plainLength = Block.field(header, Block.PLAIN_LENGTH);
        plain = length == plainLength ? stored : decompress(length, plainLength);
        position = 0;
        nextDictionary = 0;
        return new Batch(rows(), takeVectors(rows()));
    }

    private static void readFully(InputStream in, byte[] target, int length) throws IOException {
        requireWhole(in.readNBytes(target, 0, length), length);
    }

    private static void requireWhole(int read, int wanted) throws EOFException {
        if (read < wanted) {
            throw new EOFException("it ends in the middle of a block");
        }
    }

    private byte[] decompress(int length, int plainLength) {
        if (decompressed.length < plainLength + Long.BYTES) {
            decompressed = new byte[plainLength + plainLength / 4 + Long.BYTES];
        }
        LZ4Factory.fastestInstance().safeDecompressor().decompress(stored, 0, length, decompressed, 0, plainLength);
        return decompressed;
    }

    private List<Vector> takeVectors(int size) {
        List<Vector> vectors = new ArrayList<>();
        for (int remaining = takeInt(); remaining > 0; remaining--) {
            vectors.add(takeVector(size));
        }
        return vectors;
    }

    private Vector takeVector(int size) {
        byte tag = plain[position++];
        boolean[] nulls = plain[position++] == 0 ? null : takeNulls(size);
        return switch (tag) {
            case Block.LONGS -> new LongVector(takeWords(size), nulls);
            case Block.PAIRS -> new PairVector(takeWords(size), takeWords(size), nulls);
            case Block.PACKED_BYTES -> {
                long[] slices = Slices.packed(takeWords(size));
                yield new BytesVector(takeBytes((int) Slices.totalLength(slices)), slices, nulls);
            }
            case Block.SHARED_BYTES -> {
                long[] slices = withStarts(takeWords(size), takeWords(size));
                yield new BytesVector(takeDictionary(takeInt()), slices, nulls);
            }
            case Block.LISTS -> {
                long[] slices = Slices.packed(takeWords(size));
                yield new ListVector(takeVector((int) Slices.totalLength(slices)), slices, nulls);
            }
            case Block.STRUCTS -> new StructVector(size, takeVectors(size), nulls);
            default -> throw new IllegalStateException("Unknown column tag " + tag);
        };
    }

    private static long[] withStarts(long[] lengths, long[] starts) {
        for (int row = 0; row < lengths.length; row++) {
            lengths[row] = Slices.of((int) starts[row], (int) lengths[row]);
        }
        return lengths;
    }

    /** Blocks that bring the same dictionary get the same array, which later steps know again by its identity. */
    private byte[] takeDictionary(int length) {
        if (nextDictionary == dictionaries.size()) {
            dictionaries.add(new byte[0]);
        }
        byte[] last = dictionaries.get(nextDictionary);
        if (Arrays.equals(last, 0, last.length, plain, position, position + length)) {
            position += length;
        } else {
            dictionaries.set(nextDictionary, takeBytes(length));
        }
        return dictionaries.get(nextDictionary++);
    }

    private boolean[] takeNulls(int size) {
        boolean[] nulls = new boolean[size];
        for (int row = 0; row < size; row++) {
            nulls[row] = ((plain[position + (row >>> 3)] >>> (row & 7)) & 1) != 0;
        }
        position += (size + 7) / Byte.SIZE;
        return nulls;
    }

    private long[] takeWords(int size) {
        byte[] source = plain;
        int width = source[position];
        long least = (long) Block.WORDS.get(source, position + 1);
        long mask = width == Long.BYTES ? -1 : (1L << (width * Byte.SIZE)) - 1;
        int next = position + 1 + Long.BYTES;
        long[] words = new long[size];
        for (int row = 0; row < size; row++) {
            words[row] = least + ((long) Block.WORDS.get(source, next) & mask);
            next += width;
        }
        position = next;
        return words;
    }

    private int takeInt() {
        position += Integer.BYTES;
        return Block.field(plain, position - Integer.BYTES);
    }

    private byte[] takeBytes(int length) {
        position += length;
        return Arrays.copyOfRange(plain, position - length, position);
    }
}
