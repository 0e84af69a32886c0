package dev.tenon.storage.format.json;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Spelling;
import dev.tenon.storage.format.text.line.Failures;
import dev.tenon.vector.Field;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Objects as structs, or as rows. Of keys that repeat, the last counts. */
final class StructCollector implements Collector {
    private static final int UNKNOWN = -1;

    /** Keys that are data, and so without number, are not all remembered. */
    private static final int MOST_KNOWN_KEYS = 4096;

    private static final Pattern PLACEHOLDER = Pattern.compile("_col(\\d{1,9})");

    private final String name;
    private final List<Field> fields;
    private final JsonRules rules;

    /** With none for a member that is not wanted. */
    private final @Nullable Collector[] members;

    private final List<Collector> wanted;
    private final Map<String, Integer> byFoldedKey = new HashMap<>();
    private final Map<String, Integer> byKey = new HashMap<>();
    private final BitSet nulls = new BitSet();
    private int size;

    StructCollector(String name, List<Field> fields, IntFunction<@Nullable Collector> collectors, JsonRules rules) {
        this.name = name;
        this.fields = fields;
        this.rules = rules;
        members = new Collector[fields.size()];
        for (int index = 0; index < members.length; index++) {
            members[index] = collectors.apply(index);
            byFoldedKey.put(rules.folded(rules.keyOf(fields.get(index))), index);
        }
        wanted = Stream.of(members).filter(Objects::nonNull).toList();
    }

    Collector member(int index) {
        return requireNonNull(members[index]);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void add(JsonParser parser) {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                parser.nextToken();
                addMember(indexOf(key), parser);
            }
            end(false);
        } else if (rules.openX() && parser.currentToken() == JsonToken.START_ARRAY) {
            int count = 0;
            for (; parser.nextToken() != JsonToken.END_ARRAY; count++) {
                addMember(count < members.length ? count : UNKNOWN, parser);
            }
            end(count == 0);
        } else if (Collector.isAbsent(parser, rules)) {
            end(true);
        } else {
            throw new Mismatch(name, Type.struct(fields), parser.currentToken());
        }
    }

    private void addMember(int index, JsonParser parser) {
        Collector member = index == UNKNOWN ? null : members[index];
        if (member == null) {
            parser.skipChildren();
            return;
        }
        if (member.size() > size) {
            member.cutTo(size);
        }
        member.add(parser);
    }

    private int indexOf(String key) {
        Integer known = byKey.get(key);
        if (known != null) {
            return known;
        }
        int index = byFoldedKey.getOrDefault(rules.folded(key), UNKNOWN);
        if (index == UNKNOWN && rules.dotsAreUnderscores()) {
            index = byFoldedKey.getOrDefault(rules.folded(key).replace('.', '_'), UNKNOWN);
        }
        // Hive once wrote the places of columns for their names.
        Matcher placeholder = PLACEHOLDER.matcher(key);
        if (index == UNKNOWN
                && !rules.openX()
                && placeholder.matches()
                && Integer.parseInt(placeholder.group(1)) < members.length) {
            index = Integer.parseInt(placeholder.group(1));
        }
        if (index == UNKNOWN && !rules.ignoresExtraKeys()) {
            throw new Mismatch("has the key " + Spelling.quoted(key) + ", which the table lacks. Declare it, or set "
                    + JsonRules.IGNORE_EXTRA + " to true.");
        }
        if (byKey.size() < MOST_KNOWN_KEYS && key.length() < 100) {
            byKey.put(key, index);
        }
        return index;
    }

    private void end(boolean isNull) {
        for (Collector member : wanted) {
            if (member.size() == size) {
                member.addNull();
            }
        }
        nulls.set(size++, isNull);
    }

    @Override
    public void addNull() {
        end(true);
    }

    @Override
    public void cutTo(int count) {
        size = Math.min(size, count);
        wanted.forEach(member -> member.cutTo(size));
    }

    @Override
    public Vector build(Failures failures) {
        return new StructVector(
                size, wanted.stream().map(member -> member.build(failures)).toList(), flags(nulls, size));
    }

    static boolean @Nullable [] flags(BitSet nulls, int size) {
        boolean[] flags = new boolean[size];
        nulls.stream().takeWhile(row -> row < size).forEach(row -> flags[row] = true);
        return Nulls.ifAny(flags);
    }
}
