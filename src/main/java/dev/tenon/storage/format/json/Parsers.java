package dev.tenon.storage.format.json;

import dev.tenon.storage.format.text.line.Line;
import dev.tenon.storage.format.text.line.LineFormat;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonFactoryBuilder;
import tools.jackson.core.json.JsonReadFeature;

/** Jackson, set up for each SerDe. */
final class Parsers {
    static final JsonFactory STRICT = common().build();

    /** OpenX's own parser takes most of what JavaScript does. */
    private static final JsonFactory LENIENT = common().enable(
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES,
                    JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
                    JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
                    JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private Parsers() {}

    private static JsonFactoryBuilder common() {
        return JsonFactory.builder()
                .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
                .rootValueSeparator((String) null)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(LineFormat.LONGEST_LINE_BYTES)
                        .build());
    }

    static JsonParser of(Line line, JsonRules rules) {
        return (rules.openX() ? LENIENT : STRICT)
                .createParser(ObjectReadContext.empty(), line.data(), line.start(), line.length());
    }
}
