package dev.tenon.function.text;

import static java.util.stream.Collectors.joining;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON as Hive's functions do. */
public final class JsonText {
    private static final TypeAdapter<JsonElement> TREES = new Gson().getAdapter(JsonElement.class);
    private static final String ESCAPED = "\"\\\b\f\n\r\t";
    private static final String ESCAPES = "\"\\bfnrt";

    private JsonText() {}

    /** Null if it is malformed. The reader refuses nesting beyond 255 levels, so writing a value cannot run out of stack. */
    public static @Nullable JsonElement parse(String json) {
        JsonReader reader = new JsonReader(new StringReader(withStandardStrings(json)));
        reader.setStrictness(Strictness.STRICT);
        try {
            return TREES.read(reader);
        } catch (IOException | JsonParseException malformed) {
            return null;
        }
    }

    /** In Hive a string may hold control characters, and a backslash before any character. */
    private static String withStandardStrings(String json) {
        if (json.chars().noneMatch(unit -> unit == '\\' || unit < ' ')) {
            return json;
        }
        StringBuilder standard = new StringBuilder(json.length());
        boolean quoted = false;
        boolean escaped = false;
        for (int index = 0; index < json.length(); index++) {
            char unit = json.charAt(index);
            if (escaped && (unit == 'u' || ESCAPES.indexOf(unit) >= 0)) {
                standard.append('\\').append(unit);
            } else if (quoted && unit < ' ') {
                appendEscaped(standard, unit);
            } else if (!quoted || unit != '\\') {
                standard.append(unit);
            }
            quoted ^= unit == '"' && !escaped;
            escaped = quoted && unit == '\\' && !escaped;
        }
        return standard.toString();
    }

    /** A string comes without its quotes, and a number with a fraction or an exponent as a double. */
    public static String plain(JsonElement value) {
        if (!(value instanceof JsonPrimitive primitive)) {
            return json(value);
        }
        String text = primitive.getAsString();
        if (!primitive.isNumber()) {
            return text;
        }
        boolean whole = text.chars().allMatch(unit -> unit == '-' || Character.isDigit(unit));
        return whole ? (text.equals("-0") ? "0" : text) : Double.toString(Double.parseDouble(text));
    }

    private static String json(JsonElement value) {
        if (value instanceof JsonArray array) {
            return array.asList().stream().map(JsonText::json).collect(joining(",", "[", "]"));
        }
        if (value instanceof JsonObject object) {
            return object.entrySet().stream()
                    .map(member -> quote(member.getKey()) + ":" + json(member.getValue()))
                    .collect(joining(",", "{", "}"));
        }
        if (!(value instanceof JsonPrimitive primitive)) {
            return "null";
        }
        String text = plain(primitive);
        return primitive.isString() || text.endsWith("Infinity") ? quote(text) : text;
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.chars().forEach(unit -> appendEscaped(quoted, (char) unit));
        return quoted.append('"').toString();
    }

    private static void appendEscaped(StringBuilder text, char unit) {
        int known = ESCAPED.indexOf(unit);
        if (known >= 0) {
            text.append('\\').append(ESCAPES.charAt(known));
        } else if (unit < ' ') {
            text.append(String.format(Locale.ROOT, "\\u%04X", (int) unit));
        } else {
            text.append(unit);
        }
    }
}
