package dev.tenon.storage.format.json;

import dev.tenon.common.TenonException;
import dev.tenon.storage.format.text.line.TimeFormats;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * What a table's SerDe and its properties say about JSON.
 *
 * @param openX whether the SerDe is OpenX's, which is the more lenient
 * @param keys for the columns and members that have a key other than their name, by that name in lower case
 * @param anyCase whether the case of keys is ignored
 */
record JsonRules(
        boolean openX,
        Map<String, String> keys,
        boolean anyCase,
        boolean dotsAreUnderscores,
        boolean ignoresMalformed,
        boolean ignoresExtraKeys,
        boolean nestedAsText,
        boolean emptyLineIsRow,
        boolean writesNulls,
        boolean writesBase64,
        TimeFormats times) {
    static final String IGNORE_MALFORMED = "ignore.malformed.json";
    static final String IGNORE_EXTRA = "text.ignore.extra.fields";
    static final String ANY_CASE = "case.insensitive";
    static final String BINARY_FORMAT = "json.binary.format";

    private static final String MAPPING = "mapping.";

    /** Each SerDe ignores the properties of the other, but for the one that lets malformed lines pass. */
    static JsonRules of(Map<String, String> properties) {
        boolean openX = JsonFileFormat.OPENX_SERDE.equals(properties.get(Table.SERDE));
        Map<String, String> ofOpenX = openX ? properties : Map.of();
        Map<String, String> ofHive = openX ? Map.of() : properties;
        Map<String, String> keys = new HashMap<>();
        ofOpenX.forEach((name, key) -> {
            if (name.startsWith(MAPPING)) {
                keys.put(name.substring(MAPPING.length()).toLowerCase(Locale.ROOT), key);
            }
        });
        String binary = ofHive.getOrDefault(BINARY_FORMAT, "base64");
        if (!binary.matches("(?i)base64|rawstring")) {
            throw TenonException.usage(BINARY_FORMAT + " cannot be '" + binary + "'. Give base64 or rawstring.");
        }
        return new JsonRules(
                openX,
                keys,
                flag(ofOpenX, ANY_CASE, true),
                flag(ofOpenX, "dots.in.keys", false),
                flag(properties, IGNORE_MALFORMED, false),
                flag(ofHive, IGNORE_EXTRA, true),
                flag(ofHive, "json.stringify.complex.fields", true),
                flag(ofHive, "text.null.empty.line", false),
                flag(ofOpenX, "explicit.null", !openX),
                binary.equalsIgnoreCase("base64"),
                TimeFormats.of(properties));
    }

    private static boolean flag(Map<String, String> properties, String name, boolean standard) {
        return Boolean.parseBoolean(properties.getOrDefault(name, String.valueOf(standard)));
    }

    /** The key under which a column or member is written. */
    String keyOf(Field field) {
        String name = field.name().toLowerCase(Locale.ROOT);
        return keys.getOrDefault(name, name);
    }

    /** What a key is compared by. */
    String folded(String key) {
        return anyCase ? key.toLowerCase(Locale.ROOT) : key;
    }

    /** OpenX's parser changes the case of every key, also in maps and in objects that are read as text. */
    String asRead(String key) {
        return openX ? folded(key) : key;
    }
}
