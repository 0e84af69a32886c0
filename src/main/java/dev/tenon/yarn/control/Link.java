package dev.tenon.yarn.control;

import dev.tenon.common.Units;
import dev.tenon.yarn.launch.Secret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A connection whose ends have proved to each other that they know the secret, without sending it.
 *
 * <pre>
 *   each end     | its random number | then an empty sealed message, as the proof |
 *   a message    | length | sealed bytes |
 * </pre>
 */
record Link(Wire wire, Seal outgoing, Seal incoming) {
    private static final int NONCE_BYTES = 16;
    /** A job lists every stripe of its tables. */
    private static final long MOST_BYTES = Units.GB;

    private static final SecureRandom RANDOM = new SecureRandom();

    /** Nothing of a size that the other end chooses is read before its proof. */
    static CompletableFuture<Link> establish(Wire wire, Secret secret, boolean asMaster, Duration silence) {
        byte[] own = new byte[NONCE_BYTES];
        RANDOM.nextBytes(own);
        return wire.write(own, silence)
                .thenCompose(sent -> wire.read(NONCE_BYTES, silence))
                .thenApply(other -> asMaster
                        ? new Link(wire, new Seal(secret, "reply", own, other), new Seal(secret, "request", own, other))
                        : new Link(
                                wire, new Seal(secret, "request", other, own), new Seal(secret, "reply", other, own)))
                .thenCompose(link -> wire.write(link.outgoing.close(new byte[0]), silence)
                        .thenCompose(sent -> wire.read(Seal.TAG_BYTES, silence))
                        .thenApply(link::open)
                        .thenApply(proof -> link));
    }

    CompletableFuture<byte[]> send(byte[] message, Duration silence) {
        byte[] sealed = outgoing.close(message);
        return wire.write(
                ByteBuffer.allocate(Integer.BYTES + sealed.length)
                        .putInt(sealed.length)
                        .put(sealed)
                        .array(),
                silence);
    }

    CompletableFuture<byte[]> receive(Duration silence) {
        return wire.read(Integer.BYTES, silence)
                .thenCompose(header -> {
                    int length = ByteBuffer.wrap(header).getInt();
                    return length < Seal.TAG_BYTES || length > MOST_BYTES
                            ? CompletableFuture.failedFuture(new IOException("a message has " + length + " bytes"))
                            : wire.read(length, silence);
                })
                .thenApply(this::open);
    }

    private byte[] open(byte[] sealed) {
        try {
            return incoming.open(sealed);
        } catch (IOException forged) {
            throw new UncheckedIOException(forged);
        }
    }
}
