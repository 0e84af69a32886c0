package dev.tenon.storage.format.schema;

import dev.tenon.expression.Casts;
import dev.tenon.value.NullFlags;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads text as the parts of Hive do that leave it to Java's own parsers, which take less than a CAST does. */
public final class JavaText {
    private static final Pattern INTEGER = Pattern.compile("[+-]?\\d+");
    private static final Pattern TIMESTAMP = Pattern.compile("\\s*[-+\\d]+[ T][\\d:.]+\\s*");

    private JavaText() {}

    /** A text that is no value of the type is NULL. */
    public static Vector parse(BytesVector text, Type type) {
        if (type.isIntegral()) {
            return parse(text, type, INTEGER);
        }
        return type.equals(Type.TIMESTAMP) ? parse(text, type, TIMESTAMP) : Casts.cast(text, Type.STRING, type);
    }

    /** So is one that does not have this form. */
    public static Vector parse(BytesVector text, Type type, Pattern form) {
        NullFlags nulls = new NullFlags(text);
        Matcher matcher = form.matcher("");
        for (int row = 0; row < text.size(); row++) {
            if (!nulls.isSet(row) && !matcher.reset(text.textAt(row)).matches()) {
                nulls.set(row);
            }
        }
        return Casts.cast(text.withNulls(nulls.toArray()), Type.STRING, type);
    }
}
