package dev.tenon.function.text;

import static dev.tenon.function.define.Parameter.BYTES;
import static dev.tenon.function.define.Parameter.TEXT;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Implementation;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Operands;
import dev.tenon.function.define.Parameter;
import dev.tenon.function.define.Rowwise;
import dev.tenon.value.BytesBuilder;
import dev.tenon.value.Utf8;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Type;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;

/** Character codes, encodings and digests. A text stands for its UTF-8 bytes. */
public final class EncodingFunctions {
    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    "ascii",
                    "ascii(a): the first byte, which is negative outside ASCII; 0 for an empty text",
                    Traits.STRICT,
                    Parameter.signature(Type.INT, TEXT),
                    Rowwise.words((operands, row) -> {
                        BytesVector text = operands.bytes(0);
                        return text.length(row) == 0 ? 0 : text.data()[text.start(row)];
                    })),
            Definition.of(
                    "chr",
                    "chr(n): the character with the code n % 256; empty if n is negative",
                    Traits.STRICT,
                    given -> given.expect(1).returning(Type.STRING, Coercions.cast(given.number(0), Type.BIGINT)),
                    Rowwise.text((operands, row) ->
                            operands.word(0, row) < 0 ? "" : Character.toString((int) (operands.word(0, row) % 256)))),
            Definition.of(
                    "octet_length",
                    "octet_length(a): the bytes in a text or a binary",
                    Traits.STRICT,
                    Parameter.signature(Type.INT, BYTES),
                    Rowwise.words((operands, row) -> operands.bytes(0).length(row))),
            Definition.of(
                    "unhex",
                    "unhex(a): the binary that hexadecimal digits spell",
                    Traits.STRICT,
                    Parameter.signature(Type.BINARY, TEXT),
                    Rowwise.bytes(EncodingFunctions::unhex)),
            Definition.of(
                    "base64",
                    "base64(a): a binary or a text in Base64, on one line",
                    Traits.STRICT,
                    Parameter.signature(Type.STRING, BYTES),
                    Rowwise.text((operands, row) ->
                            Base64.getEncoder().encodeToString(operands.bytes(0).bytesAt(row)))),
            Definition.of(
                    "unbase64",
                    "unbase64(a): the binary that Base64 spells, in either alphabet; other characters are skipped",
                    Traits.STRICT,
                    Parameter.signature(Type.BINARY, TEXT),
                    Rowwise.bytes(EncodingFunctions::unbase64)),
            Definition.of(
                    "md5",
                    "md5(a): the MD5 digest in hexadecimal",
                    Traits.STRICT,
                    Parameter.signature(Type.STRING, BYTES),
                    digest("MD5")),
            Definition.of(
                            "sha1",
                            "sha1(a): the SHA-1 digest in hexadecimal",
                            Traits.STRICT,
                            Parameter.signature(Type.STRING, BYTES),
                            digest("SHA-1"))
                    .alsoNamed("sha"),
            Definition.of(
                    "sha2",
                    "sha2(a, bits): the SHA-2 digest of 224, 256 (or 0), 384 or 512 bits; NULL for another constant",
                    Traits.STRICT,
                    EncodingFunctions::resolveSha2,
                    (call, arguments) -> digest("SHA-" + ((Literal) call.argument(1)).value())
                            .compile(call, arguments)),
            Definition.of(
                    "crc32",
                    "crc32(a): the CRC-32 checksum",
                    Traits.STRICT,
                    Parameter.signature(Type.BIGINT, BYTES),
                    Rowwise.words((operands, row) -> {
                        BytesVector bytes = operands.bytes(0);
                        CRC32 checksum = new CRC32();
                        checksum.update(bytes.data(), bytes.start(row), bytes.length(row));
                        return checksum.getValue();
                    })));

    private EncodingFunctions() {}

    /** An odd number of digits has an implied zero in front. */
    private static void unhex(Operands operands, int row, BytesBuilder result) {
        BytesVector text = operands.bytes(0);
        int end = Utf8.end(text, row);
        int value = 0;
        for (int position = text.start(row); position < end; position++) {
            if (!HexFormat.isHexDigit(text.data()[position])) {
                operands.noAnswer(row);
                return;
            }
            value = (value << 4) | HexFormat.fromHexDigit(text.data()[position]);
            if ((end - position) % 2 == 1) {
                result.append(value);
            }
        }
    }

    private static void unbase64(Operands operands, int row, BytesBuilder result) {
        try {
            byte[] bytes = Base64.getMimeDecoder()
                    .decode(operands.text(0, row).replace('-', '+').replace('_', '/'));
            result.append(bytes, 0, bytes.length);
        } catch (IllegalArgumentException malformed) {
            operands.noAnswer(row);
        }
    }

    private static Expression resolveSha2(Invocation given) {
        Expression bytes = given.expect(2).textOrBinary(0);
        if (!(Evaluator.fold(given.integer(1)) instanceof Literal literal)) {
            throw given.wrong(1, "a constant number of bits");
        }
        return literal.value() instanceof Long bits
                        && List.of(0L, 224L, 256L, 384L, 512L).contains(bits)
                ? given.returning(Type.STRING, bytes, new Literal(Type.INT, bits == 0 ? 256 : bits))
                : new Literal(Type.STRING, null);
    }

    private static Implementation digest(String algorithm) {
        return (call, arguments) -> {
            MessageDigest digest = newDigest(algorithm);
            return Rowwise.text((operands, row) -> {
                        BytesVector bytes = operands.bytes(0);
                        digest.update(bytes.data(), bytes.start(row), bytes.length(row));
                        return HexFormat.of().formatHex(digest.digest());
                    })
                    .compile(call, arguments);
        };
    }

    private static MessageDigest newDigest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException missing) {
            throw TenonException.environment("This Java runtime has no " + algorithm + " digest.", missing);
        }
    }
}
