package dev.tenon.storage.format.json;

import dev.tenon.common.Spelling;
import dev.tenon.storage.format.text.line.LineBuffer;
import dev.tenon.storage.format.text.line.RowSpelling;
import dev.tenon.storage.format.text.line.ScalarText;
import dev.tenon.storage.format.text.line.Unwritable;
import dev.tenon.value.ValueText;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;

/** Spells rows as JSON objects. */
final class JsonSpelling implements RowSpelling {
    private final JsonRules rules;
    private final List<Field> columns;
    private final JsonGenerator out;

    JsonSpelling(JsonDialect dialect, LineBuffer line) {
        rules = dialect.rules();
        columns = dialect.columns();
        out = Parsers.STRICT.createGenerator(ObjectWriteContext.empty(), line);
    }

    @Override
    public void write(int column, Vector values, int row) {
        if (column == 0) {
            out.writeStartObject();
        }
        member(columns.get(column), values, row);
        if (column == columns.size() - 1) {
            out.writeEndObject();
        }
        out.flush();
    }

    private void member(Field field, Vector values, int row) {
        if (rules.writesNulls() || !values.isNull(row)) {
            out.writeName(rules.keyOf(field));
            value(field.type(), values, row);
        }
    }

    private void value(Type type, Vector values, int row) {
        if (values.isNull(row)) {
            out.writeNull();
        } else if (values instanceof StructVector struct) {
            out.writeStartObject();
            for (int index = 0; index < struct.members().size(); index++) {
                member(type.children().get(index), struct.members().get(index), row);
            }
            out.writeEndObject();
        } else if (type.kind() == Type.Kind.MAP) {
            map(type, (ListVector) values, row);
        } else if (values instanceof ListVector lists) {
            out.writeStartArray();
            for (int index = 0; index < lists.length(row); index++) {
                value(type.elementType(), lists.elements(), lists.start(row) + index);
            }
            out.writeEndArray();
        } else if (type.kind() == Type.Kind.BOOLEAN) {
            out.writeBoolean(((LongVector) values).values()[row] != 0);
        } else if (type.isIntegral()) {
            out.writeNumber(((LongVector) values).values()[row]);
        } else if (type.isNumeric()
                && (!type.isFloatingPoint() || Double.isFinite(((LongVector) values).doubleAt(row)))) {
            out.writeNumber(ValueText.format(type, values, row));
        } else {
            ScalarText text = text(type, values, row);
            out.writeUTF8String(text.data(), text.start(), text.end() - text.start());
        }
    }

    private void map(Type type, ListVector maps, int row) {
        List<Vector> entries = ((StructVector) maps.elements()).members();
        Set<String> seen = new HashSet<>();
        out.writeStartObject();
        for (int entry = maps.start(row); entry < maps.start(row) + maps.length(row); entry++) {
            String key = entries.get(0).isNull(entry)
                    ? null
                    : text(type.children().get(0).type(), entries.get(0), entry).asString();
            if (key == null || !seen.add(key)) {
                throw new Unwritable("is a map with a NULL or repeated key, which JSON drops", "Leave that row out");
            }
            if (!rules.asRead(key).equals(key)) {
                throw new Unwritable(
                        "is a map with the key " + Spelling.quoted(key) + ", which would be read in lower case",
                        "Set " + JsonRules.ANY_CASE + " to false");
            }
            out.writeName(key);
            value(type.children().get(1).type(), entries.get(1), entry);
        }
        out.writeEndObject();
    }

    private ScalarText text(Type type, Vector values, int row) {
        boolean raw = type.kind() == Type.Kind.BINARY && !rules.writesBase64();
        ScalarText text = ScalarText.of(raw ? Type.STRING : type, values, row, rules.times());
        if (!text.isUtf8()) {
            throw new Unwritable("is not UTF-8, as JSON must be", "Store it as binary in Base64");
        }
        if (raw) {
            BytesVector one = (BytesVector) values.gather(new int[] {row}, 0, 1);
            if (ScalarText.decodeBinaries(one, bytes -> bytes.length % 4 == 0).length(0) != one.length(0)) {
                throw new Unwritable("would be taken for Base64", "Set " + JsonRules.BINARY_FORMAT + " to base64");
            }
        }
        return text;
    }
}
