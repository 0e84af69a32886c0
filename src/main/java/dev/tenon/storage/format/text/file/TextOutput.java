package dev.tenon.storage.format.text.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.fs.InputFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.jspecify.annotations.Nullable;

/**
 * The text of a file that is being written. Closing it leaves the file open.
 *
 * <p>Readers drop a byte-order mark at the start, and refuse a file that starts as another format does. Text that happens to
 * start in either way gets a mark before it, which Hive drops too.
 */
public final class TextOutput extends OutputStream {
    private final @Nullable CompressionCodec codec;
    private final OutputStream out;
    private final byte[] head = new byte[Signature.LONGEST];
    private long length;
    private boolean started;

    public TextOutput(OutputStream file, @Nullable CompressionCodec codec) throws IOException {
        this.codec = codec;
        OutputStream shielded = new FileLeftOpen(file);
        out = codec == null ? shielded : Compression.compress(codec, shielded);
    }

    public boolean isCompressed() {
        return codec != null;
    }

    /** The most bytes that the file can have so far, before compression. */
    public long length() {
        return length + Signature.BYTE_ORDER_MARK.getBytes(UTF_8).length;
    }

    /** Adds the text of a file that was written with the same codec. */
    public void append(InputFile part) throws IOException {
        try (InputStream text = new BufferedInputStream(new TextFile(part, codec).textFrom(0), 1 << 16)) {
            byte[] start = text.readNBytes(Signature.LONGEST);
            int mark = Signature.markLength(start);
            write(start, mark, start.length - mark);
            text.transferTo(this);
        }
    }

    @Override
    public void write(int next) throws IOException {
        write(new byte[] {(byte) next}, 0, 1);
    }

    @Override
    public void write(byte[] data, int offset, int count) throws IOException {
        int held = started ? 0 : (int) Math.min(count, head.length - length);
        if (held > 0) {
            System.arraycopy(data, offset, head, (int) length, held);
        }
        length += count;
        if (length >= head.length) {
            start();
            out.write(data, offset + held, count - held);
        }
    }

    private void start() throws IOException {
        if (!started) {
            started = true;
            byte[] first = Arrays.copyOf(head, (int) Math.min(length, head.length));
            if (Signature.markLength(first) > 0 || Signature.of(first).isPresent()) {
                out.write(Signature.BYTE_ORDER_MARK.getBytes(UTF_8));
            }
            out.write(first);
        }
    }

    @Override
    public void close() throws IOException {
        start();
        out.close();
    }

    /** Unlike {@link java.io.FilterOutputStream}, this passes arrays on whole. */
    private static final class FileLeftOpen extends OutputStream {
        private final OutputStream file;

        FileLeftOpen(OutputStream file) {
            this.file = file;
        }

        @Override
        public void write(int next) throws IOException {
            file.write(next);
        }

        @Override
        public void write(byte[] data, int offset, int count) throws IOException {
            file.write(data, offset, count);
        }
    }
}
