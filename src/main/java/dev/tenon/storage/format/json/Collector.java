package dev.tenon.storage.format.json;

import dev.tenon.storage.format.text.line.Failures;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.List;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Collects the values of a column, or of a part of one, from a parser. */
interface Collector {
    /** The JSON is sound, but not what the table says. The message is to follow the line's description. */
    final class Mismatch extends RuntimeException {
        private static final long serialVersionUID = 1;

        Mismatch(String trouble) {
            super(trouble, null, false, false);
        }

        Mismatch(String name, Type type, JsonToken found) {
            this("has "
                    + (found == JsonToken.START_OBJECT
                            ? "an object"
                            : found == JsonToken.START_ARRAY ? "an array" : "a single value")
                    + " for " + name + ", which is declared as " + type + ". Declare it as that, or as a string.");
        }
    }

    /** {@code name} is for messages. */
    static Collector of(String name, Type type, JsonRules rules) {
        List<Field> members = type.children();
        return switch (type.layout()) {
            case LONG, PAIR, BYTES -> new ScalarCollector(name, type, rules);
            case LIST -> new ListCollector(name, type, rules);
            case STRUCT ->
                new StructCollector(
                        name,
                        members,
                        index -> of(
                                name + "." + members.get(index).name(),
                                members.get(index).type(),
                                rules),
                        rules);
        };
    }

    /** Whether the parser is at what stands for a nested value that is not there. */
    static boolean isAbsent(JsonParser parser, JsonRules rules) {
        return parser.currentToken() == JsonToken.VALUE_NULL
                || (rules.openX()
                        && parser.currentToken() == JsonToken.VALUE_STRING
                        && parser.getString().isBlank());
    }

    int size();

    /** Takes the value at whose first token the parser is, and leaves it at the last. */
    void add(JsonParser parser);

    void addNull();

    /** Takes back all but the first so many values, and whatever it has of one that it could not finish. */
    void cutTo(int size);

    Vector build(Failures failures);
}
