package dev.tenon.storage.format.json;

import dev.tenon.storage.format.text.line.Failures;
import dev.tenon.storage.format.text.line.MapKeys;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Arrays as arrays, and objects as maps. */
final class ListCollector implements Collector {
    private final String name;
    private final Type type;
    private final JsonRules rules;
    private final @Nullable ScalarCollector keys;
    private final Collector values;
    private final BitSet nulls = new BitSet();

    /** Where the elements of each list start, and then where those of the last one end. */
    private int[] starts = new int[16];

    private int size;

    ListCollector(String name, Type type, JsonRules rules) {
        this.name = name;
        this.type = type;
        this.rules = rules;
        boolean isMap = type.kind() == Type.Kind.MAP;
        keys = isMap
                ? new ScalarCollector("a key of " + name, type.children().get(0).type(), rules)
                : null;
        values = Collector.of(name + "[]", type.children().get(isMap ? 1 : 0).type(), rules);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void add(JsonParser parser) {
        JsonToken token = parser.currentToken();
        boolean absent = Collector.isAbsent(parser, rules);
        if (keys != null && token == JsonToken.START_OBJECT) {
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                keys.addText(rules.asRead(key));
                parser.nextToken();
                values.add(parser);
            }
        } else if (keys == null && token == JsonToken.START_ARRAY) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                values.add(parser);
            }
        } else if (!absent && keys == null && rules.openX()) {
            values.add(parser);
        } else if (!absent) {
            throw new Mismatch(name, type, token);
        }
        end(absent);
    }

    private void end(boolean isNull) {
        nulls.set(size++, isNull);
        starts = size == starts.length ? Arrays.copyOf(starts, 2 * size) : starts;
        starts[size] = values.size();
    }

    @Override
    public void addNull() {
        end(true);
    }

    @Override
    public void cutTo(int count) {
        size = Math.min(size, count);
        values.cutTo(starts[size]);
        if (keys != null) {
            keys.cutTo(starts[size]);
        }
    }

    @Override
    public Vector build(Failures failures) {
        long[] slices = new long[size];
        Arrays.setAll(slices, row -> Slices.of(starts[row], starts[row + 1] - starts[row]));
        boolean[] flags = StructCollector.flags(nulls, size);
        if (keys == null) {
            return new ListVector(values.build(failures), slices, flags);
        }
        Vector entries = new StructVector(values.size(), List.of(keys.build(failures), values.build(failures)), null);
        return MapKeys.distinct(type, new ListVector(entries, slices, flags), MapKeys.Winner.LAST);
    }
}
