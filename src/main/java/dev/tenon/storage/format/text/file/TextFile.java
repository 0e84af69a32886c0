package dev.tenon.storage.format.text.file;

import dev.tenon.common.TenonException;
import dev.tenon.fs.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** The text of an open file, decompressed if it has a codec. Any number of streams can read it at once. */
public record TextFile(InputFile file, @Nullable CompressionCodec codec) {
    /** What the file should be, for {@link InputFile#decode}. */
    public static final String FORMAT = "text in the codec that its name implies";

    public String path() {
        return file.path().toString();
    }

    /** Refuses what is plainly not text, and gives the place of the first line: after the byte-order mark, if there is one. */
    public int firstLine() throws IOException {
        byte[] head = head(new Bytes(file, 0));
        if (codec != null) {
            refuse(Signature.of(head).filter(found -> !found.mayBe(codec)));
            head = head(textFrom(0));
        } else if (Signature.isOrc(head, file)) {
            refuse(Optional.of(Signature.ORC));
        }
        refuse(Signature.of(head));
        return Signature.markLength(head);
    }

    private static byte[] head(InputStream stream) throws IOException {
        try (stream) {
            return stream.readNBytes(Signature.LONGEST);
        }
    }

    private void refuse(Optional<Signature> found) {
        if (found.isPresent()) {
            throw TenonException.data(
                    path() + " is not " + FORMAT + ": it holds " + found.get().explanation(), null);
        }
    }

    public InputStream textFrom(long position) throws IOException {
        if (codec == null || file.length() == 0) {
            return new Bytes(file, position);
        }
        InputStream text = Compression.decompress(codec, new Bytes(file, 0), path());
        text.skipNBytes(position);
        return text;
    }

    /** Has a position of its own, and leaves the file open. */
    private static final class Bytes extends InputStream {
        private final InputFile file;
        private long position;

        Bytes(InputFile file, long position) {
            this.file = file;
            this.position = position;
        }

        @Override
        public int read(byte[] buffer, int offset, int count) throws IOException {
            file.seek(position);
            int done = file.read(buffer, offset, count);
            position = file.getPos();
            return done;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public long skip(long count) {
            long skipped = Math.max(0, Math.min(count, file.length() - position));
            position += skipped;
            return skipped;
        }
    }
}
