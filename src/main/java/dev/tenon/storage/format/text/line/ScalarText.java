package dev.tenon.storage.format.text.line;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.Spelling;
import dev.tenon.value.BytesBuilder;
import dev.tenon.value.Utf8;
import dev.tenon.value.ValueText;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import java.util.function.Predicate;

/** The text of a value that is neither NULL nor nested, before any quoting or escaping. */
public record ScalarText(byte[] data, int start, int end) {
    private ScalarText(byte[] data) {
        this(data, 0, data.length);
    }

    public static ScalarText of(Type type, Vector values, int row, TimeFormats times) {
        if (!(values instanceof BytesVector strings)) {
            String text = ValueText.format(type, values, row);
            boolean needsCheck = needsCheck(type, text) || times.applyTo(type);
            return new ScalarText((needsCheck ? checked(text, type, values, row, times) : text).getBytes(UTF_8));
        }
        return switch (type.kind()) {
            case BINARY -> new ScalarText(Base64.getEncoder().encode(strings.bytesAt(row)));
            case CHAR -> new ScalarText(padded(strings.bytesAt(row), type.precision()));
            default -> new ScalarText(strings.data(), strings.start(row), strings.start(row) + strings.length(row));
        };
    }

    /** Works on bytes, which may not be UTF-8. */
    private static byte[] padded(byte[] text, int length) {
        int characters = 0;
        for (byte next : text) {
            characters += (next & 0xC0) == 0x80 ? 0 : 1;
        }
        // Casts count a stray continuation byte at the start as a character.
        characters += text.length > 0 && (text[0] & 0xC0) == 0x80 ? 1 : 0;
        byte[] padded = Arrays.copyOf(text, text.length + Math.max(0, length - characters));
        Arrays.fill(padded, text.length, padded.length, (byte) ' ');
        return padded;
    }

    /** A local time can be ambiguous, and a year that is not four digits unreadable. */
    private static boolean needsCheck(Type type, String text) {
        return switch (type.kind()) {
            case INSTANT -> true;
            case DATE, TIMESTAMP -> text.charAt(0) == '-' || text.charAt(4) != '-' || text.startsWith("0000");
            default -> false;
        };
    }

    private static String checked(String text, Type type, Vector values, int row, TimeFormats times) {
        if (readsBack(text, type, values, row, times)) {
            return text;
        }
        String inUtc = type.kind() == Type.Kind.INSTANT ? ValueText.format(Type.INSTANT, values, row) : text;
        if (readsBack(inUtc, type, values, row, times)) {
            return inUtc;
        }
        if (times.applyTo(type)) {
            throw new Unwritable(
                    "is " + Spelling.quoted(text) + ", which would be read as another time",
                    "Change " + TimeFormats.PROPERTY);
        }
        throw new Unwritable(
                "is " + Spelling.quoted(text) + ", whose year cannot be read from text", "CAST it to a string");
    }

    private static boolean readsBack(String text, Type type, Vector values, int row, TimeFormats times) {
        Vector read = times.cast((BytesVector) Values.toRow(Type.STRING, text), type);
        return Objects.equals(Values.get(type, read, 0), Values.get(type, values, row));
    }

    public boolean spells(byte[] text) {
        return Arrays.equals(data, start, end, text, 0, text.length);
    }

    public String asString() {
        return new String(data, start, end - start, UTF_8);
    }

    public boolean isUtf8() {
        return Utf8.isAscii(data, start, end) || spells(asString().getBytes(UTF_8));
    }

    /** Hive takes what is not Base64 as the bytes themselves. Some of its readers ask more of it than the decoder does. */
    public static BytesVector decodeBinaries(BytesVector text, Predicate<byte[]> mayBeBase64) {
        BytesBuilder decoded = new BytesBuilder(text.size());
        for (int row = 0; row < text.size(); row++) {
            if (!text.isNull(row)) {
                byte[] spelt = text.bytesAt(row);
                byte[] value = mayBeBase64.test(spelt) ? decodeBase64(spelt) : spelt;
                decoded.append(value, 0, value.length);
                decoded.endRow(row);
            }
        }
        return decoded.build(text.nulls());
    }

    private static byte[] decodeBase64(byte[] text) {
        try {
            return Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException notBase64) {
            return text;
        }
    }
}
