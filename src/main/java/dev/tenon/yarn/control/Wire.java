package dev.tenon.yarn.control;

import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.InterruptedByTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.io.IOUtils;

/** Moves whole arrays over a socket, and holds no thread while it waits. A {@code silence} of zero is no limit. */
record Wire(AsynchronousSocketChannel channel) {
    /** Each thread keeps a native buffer as large as its largest transfer. */
    private static final int MOST_AT_ONCE = 128 * 1024;

    CompletableFuture<byte[]> read(int length, Duration silence) {
        return new Transfer(new byte[length], true, silence).proceed();
    }

    CompletableFuture<byte[]> write(byte[] bytes, Duration silence) {
        return new Transfer(bytes, false, silence).proceed();
    }

    void close() {
        IOUtils.closeStream(channel);
    }

    private final class Transfer implements CompletionHandler<Integer, ByteBuffer> {
        private final CompletableFuture<byte[]> done = new CompletableFuture<>();
        private final byte[] bytes;
        private final boolean reading;
        private final Duration silence;
        private int position;

        Transfer(byte[] bytes, boolean reading, Duration silence) {
            this.bytes = bytes;
            this.reading = reading;
            this.silence = silence;
        }

        CompletableFuture<byte[]> proceed() {
            ByteBuffer part = ByteBuffer.wrap(bytes, position, Math.min(MOST_AT_ONCE, bytes.length - position));
            if (!part.hasRemaining()) {
                done.complete(bytes);
            } else if (reading) {
                channel.read(part, silence.toMillis(), TimeUnit.MILLISECONDS, part, this);
            } else {
                channel.write(part, silence.toMillis(), TimeUnit.MILLISECONDS, part, this);
            }
            return done;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // Whoever began the transfer has it.
        public void completed(Integer count, ByteBuffer part) {
            if (count < 0) {
                done.completeExceptionally(new EOFException("the other end has closed the connection"));
            } else {
                position += count;
                proceed();
            }
        }

        @Override
        public void failed(Throwable failure, ByteBuffer part) {
            done.completeExceptionally(failure instanceof InterruptedByTimeoutException ? silent(silence) : failure);
        }
    }

    static IOException silent(Duration silence) {
        return new SocketTimeoutException("the other end was silent for " + silence.toSeconds() + " s");
    }
}
