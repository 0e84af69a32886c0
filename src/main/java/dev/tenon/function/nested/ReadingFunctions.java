package dev.tenon.function.nested;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import dev.tenon.expression.Call;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Operands;
import dev.tenon.function.define.Prepared;
import dev.tenon.function.text.JsonText;
import dev.tenon.function.text.RegularExpressions;
import dev.tenon.value.TextsBuilder;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads nested values from text. */
public final class ReadingFunctions {
    private static final Type TEXT_MAP = Type.map(Type.STRING, Type.STRING);

    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    "str_to_map",
                    "str_to_map(a[, p[, q]]): a map of a's entries, which the regular expression p divides, by default at commas, and q splits, by default at a colon; empty for NULL",
                    Traits.LENIENT.failingIf(
                            call -> call.arguments().stream().skip(1).anyMatch(RegularExpressions::canOverflow)),
                    ReadingFunctions::resolveMap,
                    ReadingFunctions::compileMap),
            Definition.of(
                    "json_read",
                    "json_read(json, 'type'): the JSON as a value of that type; a part that does not fit is NULL, and a member without a field is left out",
                    Traits.STRICT,
                    given -> given.expect(2).returning(given.type(1), given.text(0)),
                    (call, arguments) -> input -> {
                        BytesVector texts = arguments.get(0).bytes(input);
                        return fromJson(
                                call.type(),
                                IntStream.range(0, texts.size())
                                        .mapToObj(row -> texts.isNull(row)
                                                ? JsonNull.INSTANCE
                                                : Objects.<JsonElement>requireNonNullElse(
                                                        JsonText.parse(texts.textAt(row)), JsonNull.INSTANCE))
                                        .toList());
                    }));

    private ReadingFunctions() {}

    private static Expression resolveMap(Invocation given) {
        List<Expression> arguments = new ArrayList<>(List.of(given.expect(1, 3).text(0)));
        for (String usual : List.of(",", ":")) {
            Literal fallback = new Literal(Type.STRING, usual);
            Expression delimiter = arguments.size() < given.size()
                    ? given.call("coalesce", given.text(arguments.size()), fallback)
                    : fallback;
            RegularExpressions.requireValid(delimiter);
            arguments.add(delimiter);
        }
        return given.returning(TEXT_MAP, arguments);
    }

    private static Kernel compileMap(Call call, List<Kernel> arguments) {
        Prepared<Matcher> betweenEntries = new Prepared<>(RegularExpressions::matcher);
        Prepared<Matcher> withinEntries = new Prepared<>(RegularExpressions::matcher);
        return input -> {
            Operands operands = new Operands(arguments, input);
            TextsBuilder keys = new TextsBuilder();
            TextsBuilder values = new TextsBuilder();
            long[] slices = new long[input.size()];
            boolean[] invalid = new boolean[slices.length];
            for (int row = 0; row < slices.length; row++) {
                Matcher between = betweenEntries.get(operands.bytes(1), row);
                Matcher within = withinEntries.get(operands.bytes(2), row);
                invalid[row] = between == null || within == null;
                int first = keys.size();
                if (between != null && within != null && !operands.isNull(row)) {
                    entries(operands.text(0, row), between, within).forEach((key, value) -> {
                        keys.add(key);
                        values.add(value);
                    });
                }
                slices[row] = Slices.of(first, keys.size() - first);
            }
            return new ListVector(
                    new StructVector(keys.size(), List.of(keys.build(), values.build()), null), slices, invalid);
        };
    }

    private static Map<String, @Nullable String> entries(String text, Matcher between, Matcher within) {
        List<String> pieces = new ArrayList<>();
        RegularExpressions.forEachPiece(between, text, Integer.MAX_VALUE, pieces::add);
        // Empty entries at the end do not count, unless the whole text is empty.
        while (!text.isEmpty()
                && !pieces.isEmpty()
                && pieces.get(pieces.size() - 1).isEmpty()) {
            pieces.remove(pieces.size() - 1);
        }
        Map<String, @Nullable String> entries = new LinkedHashMap<>();
        for (String piece : pieces) {
            List<String> parts = new ArrayList<>(2);
            RegularExpressions.forEachPiece(within, piece, 1, parts::add);
            entries.put(parts.get(0), parts.size() == 2 ? parts.get(1) : null);
        }
        return entries;
    }

    private static Vector fromJson(Type type, List<JsonElement> values) {
        return switch (type.kind()) {
            case ARRAY, MAP -> listsFromJson(type, values);
            case STRUCT ->
                new StructVector(
                        values.size(),
                        type.children().stream()
                                .map(field -> fromJson(
                                        field.type(),
                                        values.stream()
                                                .map(value -> member(value, field.name()))
                                                .toList()))
                                .toList(),
                        flags(values, value -> !value.isJsonObject()));
            case UNION -> Vectors.allNull(type, values.size());
            default -> {
                TextsBuilder texts = new TextsBuilder();
                values.forEach(value -> texts.add(
                        value.isJsonNull()
                                ? null
                                : value.isJsonPrimitive() && !type.isText()
                                        ? value.getAsString()
                                        : JsonText.plain(value)));
                yield Casts.cast(texts.build(), Type.STRING, type);
            }
        };
    }

    private static Vector listsFromJson(Type type, List<JsonElement> values) {
        boolean isMap = type.kind() == Type.Kind.MAP;
        List<JsonElement> elements = new ArrayList<>();
        long[] slices = new long[values.size()];
        for (int row = 0; row < slices.length; row++) {
            int first = elements.size();
            if (!isMap && values.get(row) instanceof JsonArray array) {
                elements.addAll(array.asList());
            } else if (isMap && values.get(row) instanceof JsonObject object) {
                object.asMap().forEach((key, value) -> {
                    JsonObject entry = new JsonObject();
                    entry.addProperty("key", key);
                    entry.add("value", value);
                    elements.add(entry);
                });
            }
            slices[row] = Slices.of(first, elements.size() - first);
        }
        ListVector lists = new ListVector(
                fromJson(type.elementType(), elements),
                slices,
                flags(values, value -> isMap ? !value.isJsonObject() : !value.isJsonArray()));
        return isMap ? Elements.withDistinctKeys(type, lists) : lists;
    }

    private static JsonElement member(JsonElement value, String name) {
        return value instanceof JsonObject object
                ? object.entrySet().stream()
                        .filter(member -> member.getKey().equalsIgnoreCase(name))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(JsonNull.INSTANCE)
                : JsonNull.INSTANCE;
    }

    private static boolean[] flags(List<JsonElement> values, Predicate<JsonElement> test) {
        boolean[] flags = new boolean[values.size()];
        for (int row = 0; row < flags.length; row++) {
            flags[row] = test.test(values.get(row));
        }
        return flags;
    }
}
