package dev.tenon.yarn.control;

import dev.tenon.yarn.launch.Secret;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts and signs the messages that go one way on one connection. The key comes from the secret and from a random
 * number of each end, and messages are counted, so none can be used again, here or elsewhere.
 */
final class Seal {
    static final int TAG_BYTES = 16;

    private static final int KEY_BYTES = 16;
    private static final int COUNTER_BYTES = 12;

    private final SecretKeySpec key;
    private long messages;

    Seal(Secret secret, String direction, byte[] masterNonce, byte[] callerNonce) {
        HexFormat hex = HexFormat.of();
        byte[] derived = secret.sign(direction + " " + hex.formatHex(masterNonce) + " " + hex.formatHex(callerNonce));
        key = new SecretKeySpec(derived, 0, KEY_BYTES, "AES");
    }

    byte[] close(byte[] plain) {
        try {
            return next(Cipher.ENCRYPT_MODE).doFinal(plain);
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException("Every Java has AES", impossible);
        }
    }

    byte[] open(byte[] sealed) throws IOException {
        try {
            return next(Cipher.DECRYPT_MODE).doFinal(sealed);
        } catch (AEADBadTagException forged) {
            throw new IOException("the other end does not know the application's secret", forged);
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException("Every Java has AES", impossible);
        }
    }

    private Cipher next(int mode) throws GeneralSecurityException {
        byte[] counter = ByteBuffer.allocate(COUNTER_BYTES).putLong(messages++).array();
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, counter));
        return cipher;
    }
}
