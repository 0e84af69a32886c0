package dev.tenon.storage.format.json;

import dev.tenon.expression.Casts;
import dev.tenon.storage.format.schema.JavaText;
import dev.tenon.storage.format.text.line.Failures;
import dev.tenon.storage.format.text.line.ScalarText;
import dev.tenon.storage.format.text.line.TextColumn;
import dev.tenon.storage.format.text.line.TimeFormats;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectWriteContext;

/** Keeps the text of each value, whether or not it was in quotes, and converts a batch of them at once. */
final class ScalarCollector implements Collector {
    /** OpenX takes a number of so many characters for milliseconds, and a shorter one for seconds. */
    private static final int MILLISECOND_DIGITS = 13;

    private static final Pattern ZONE_AT_END = Pattern.compile("(?i).*:.*(z|[+-]\\d\\d:?\\d\\d)");

    private final String name;
    private final Type type;
    private final JsonRules rules;
    private final TextColumn texts = new TextColumn();

    ScalarCollector(String name, Type type, JsonRules rules) {
        this.name = name;
        this.type = type;
        this.rules = rules;
    }

    @Override
    public int size() {
        return texts.size();
    }

    void addText(String text) {
        texts.add(text);
    }

    @Override
    public void add(JsonParser parser) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            addNull();
        } else if (token.isStructStart()) {
            if (!type.isText() || !rules.nestedAsText()) {
                throw new Mismatch(name, type, token);
            }
            texts.add(asText(parser));
        } else if (token.isBoolean() && type.isNumeric() && !rules.openX()) {
            texts.add(token == JsonToken.VALUE_TRUE ? "1" : "0");
        } else if (token.isNumeric() && type.kind() == Type.Kind.BOOLEAN && !rules.openX()) {
            texts.add(String.valueOf(Double.parseDouble(parser.getString()) != 0));
        } else if (token == JsonToken.VALUE_NUMBER_FLOAT && (type.isIntegral() || type.isText())) {
            texts.add(type.isText() ? fraction(parser) : whole(parser));
        } else {
            texts.add(parser.getStringCharacters(), parser.getStringOffset(), parser.getStringLength());
        }
    }

    /** Hive's own SerDe spells such a number anew. */
    private String fraction(JsonParser parser) {
        return rules.openX()
                ? parser.getString()
                : parser.getDecimalValue().stripTrailingZeros().toString();
    }

    /** A cast drops a fraction, but knows no exponent. */
    private static String whole(JsonParser parser) {
        double size = Math.abs(parser.getDoubleValue());
        return size < 1 ? "0" : size < 1e19 ? new BigDecimal(parser.getString()).toPlainString() : parser.getString();
    }

    /** Without blanks. */
    private String asText(JsonParser parser) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = Parsers.STRICT.createGenerator(ObjectWriteContext.empty(), text)) {
            int depth = 0;
            for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
                switch (token) {
                    case PROPERTY_NAME -> out.writeName(rules.asRead(parser.currentName()));
                    case VALUE_NUMBER_FLOAT -> out.writeNumber(fraction(parser));
                    default -> out.copyCurrentEvent(parser);
                }
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (depth == 0) {
                    break;
                }
            }
        }
        return text.toString();
    }

    @Override
    public void addNull() {
        texts.add(null);
    }

    @Override
    public void cutTo(int size) {
        texts.cutTo(size);
    }

    @Override
    public Vector build(Failures failures) {
        BytesVector text = texts.build();
        return failures.note(text, convert(text), name);
    }

    private Vector convert(BytesVector text) {
        if (type.kind() == Type.Kind.VOID) {
            return Vectors.allNull(type, text.size());
        }
        if (type.kind() == Type.Kind.BINARY) {
            return ScalarText.decodeBinaries(text, bytes -> bytes.length % 4 == 0);
        }
        if (rules.openX() && type.kind() == Type.Kind.TIMESTAMP) {
            return TimeFormats.overriding(text, (PairVector) Casts.cast(text, Type.STRING, type), this::openXTime);
        }
        return type.equals(Type.TIMESTAMP)
                ? rules.times().before(JavaText.parse(text, type), text, type)
                : rules.times().cast(text, type);
    }

    /** A number counts from 1970, and a time with an offset becomes UTC. */
    private @Nullable Instant openXTime(String text) {
        Instant formatted = rules.times().parse(text, type);
        if (formatted != null) {
            return formatted;
        }
        if (text.indexOf(':') < 0) {
            return TimeFormats.ofMillis(text, text.contains(".") || text.length() < MILLISECOND_DIGITS ? 3 : 0);
        }
        Object inUtc = ZONE_AT_END.matcher(text).matches()
                ? Values.get(Type.INSTANT, Casts.cast(Values.toRow(Type.STRING, text), Type.STRING, Type.INSTANT), 0)
                : null;
        return inUtc == null ? null : ((LocalDateTime) inUtc).toInstant(ZoneOffset.UTC);
    }
}
