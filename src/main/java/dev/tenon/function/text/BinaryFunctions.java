package dev.tenon.function.text;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Implementation;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Parameter;
import dev.tenon.function.define.Prepared;
import dev.tenon.function.define.Rowwise;
import dev.tenon.vector.Type;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Character sets and ciphers. */
public final class BinaryFunctions {
    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    "encode",
                    "encode(a, charset): a text as a binary in a character set such as 'UTF-16LE'; NULL if that lacks a character",
                    Traits.STRICT,
                    withCharset(Parameter.signature(Type.BINARY, Parameter.TEXT, Parameter.TEXT)),
                    Prepared.using(
                            BinaryFunctions::charset,
                            charsets -> binaries((operands, row) ->
                                    encode(operands.text(0, row), charsets.get(operands.bytes(1), row))))),
            Definition.of(
                    "decode",
                    "decode(a, charset): the text that a binary spells in a character set; NULL if it is malformed",
                    Traits.STRICT,
                    withCharset(Parameter.signature(Type.STRING, Parameter.BYTES, Parameter.TEXT)),
                    Prepared.using(
                            BinaryFunctions::charset,
                            charsets -> Rowwise.text((operands, row) ->
                                    decode(operands.bytes(0).bytesAt(row), charsets.get(operands.bytes(1), row))))),
            cipher(
                    "aes_encrypt",
                    "a binary encrypted by AES in ECB mode, as Hive does it; NULL unless the key has 16, 24 or 32 bytes",
                    Cipher.ENCRYPT_MODE),
            cipher(
                    "aes_decrypt",
                    "the binary that aes_encrypt was given; NULL if it cannot be decrypted",
                    Cipher.DECRYPT_MODE));

    private BinaryFunctions() {}

    private static Implementation binaries(Rowwise.ValueRule<byte[]> rule) {
        return Rowwise.bytes((operands, row, result) -> {
            byte[] bytes = rule.apply(operands, row);
            if (bytes == null) {
                operands.noAnswer(row);
            } else {
                result.append(bytes, 0, bytes.length);
            }
        });
    }

    private static Definition.Resolver withCharset(Definition.Resolver signature) {
        return given -> {
            if (given.expect(2).get(1) instanceof Literal literal
                    && literal.value() instanceof String name
                    && charset(name) == null) {
                throw given.wrong(1, "a character set such as 'UTF-8' or 'ISO-8859-1'");
            }
            return signature.resolve(given);
        };
    }

    private static @Nullable Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException unknown) {
            return null;
        }
    }

    private static byte @Nullable [] encode(String text, @Nullable Charset charset) {
        return charset != null && charset.canEncode() && charset.newEncoder().canEncode(text)
                ? text.getBytes(charset)
                : null;
    }

    private static @Nullable String decode(byte[] bytes, @Nullable Charset charset) {
        try {
            return charset == null
                    ? null
                    : charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException malformed) {
            return null;
        }
    }

    private static Definition cipher(String name, String result, int mode) {
        return Definition.of(
                name,
                name + "(a, key): " + result,
                Traits.STRICT,
                Parameter.signature(Type.BINARY, Parameter.BYTES, Parameter.BYTES),
                Rowwise.perCall(call -> {
                    Cipher cipher = newCipher();
                    return binaries((operands, row) -> {
                        try {
                            cipher.init(
                                    mode, new SecretKeySpec(operands.bytes(1).bytesAt(row), "AES"));
                            return cipher.doFinal(operands.bytes(0).bytesAt(row));
                        } catch (GeneralSecurityException | IllegalArgumentException unfit) {
                            return null;
                        }
                    });
                }));
    }

    @SuppressWarnings("InsecureCryptoUsage") // No other mode reads what Hive has encrypted.
    private static Cipher newCipher() {
        try {
            return Cipher.getInstance("AES/ECB/PKCS5Padding");
        } catch (GeneralSecurityException missing) {
            throw TenonException.environment("This Java runtime has no AES cipher.", missing);
        }
    }
}
