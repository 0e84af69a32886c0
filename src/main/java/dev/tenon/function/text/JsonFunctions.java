package dev.tenon.function.text;

import static dev.tenon.function.define.Parameter.TEXT;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Parameter;
import dev.tenon.function.define.Prepared;
import dev.tenon.function.define.Rowwise;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads values out of JSON text. */
public final class JsonFunctions {
    private static final Pattern STEP = Pattern.compile("\\.([^.\\[]+)|(?:\\[(?:\\d{1,9}|\\*)])++");

    private static final int ALL = -1;

    public static final List<Definition> DEFINITIONS = List.of(Definition.of(
            "get_json_object",
            "get_json_object(json, path): the value at a path made of $, .name, [index] and [*]; a string comes"
                    + " without its quotes",
            Traits.STRICT,
            Parameter.signature(Type.STRING, TEXT, TEXT),
            Prepared.using(
                    JsonFunctions::steps,
                    paths -> Rowwise.text((operands, row) -> {
                        List<Step> steps = paths.get(operands.bytes(1), row);
                        return steps == null ? null : extract(operands.text(0, row), steps);
                    }))));

    private interface Step {
        @Nullable
        JsonElement from(JsonElement value);
    }

    private JsonFunctions() {}

    /** The members of an object by their names, as {@code get_json_object} gives them. */
    public static Function<String, @Nullable String> members(String json) {
        JsonElement parsed = JsonText.parse(json);
        return name -> {
            JsonElement member = parsed instanceof JsonObject object ? object.get(name) : null;
            return member == null || member.isJsonNull() ? null : JsonText.plain(member);
        };
    }

    private static @Nullable List<Step> steps(String path) {
        if (!path.startsWith("$")) {
            return null;
        }
        int first = path.startsWith("$.[") ? 2 : 1;
        // The path says what kind of document it expects.
        boolean ofArray = path.startsWith("[", first);
        List<Step> steps = new ArrayList<>();
        steps.add(root ->
                (root.isJsonArray() ? ofArray || path.length() == 1 : root.isJsonObject() && !ofArray) ? root : null);
        Matcher matcher = STEP.matcher(path);
        for (int position = first; position < path.length(); position = matcher.end()) {
            if (!matcher.region(position, path.length()).lookingAt()) {
                return null;
            }
            String name = matcher.group(1);
            if (name != null) {
                steps.add(value -> member(value, name));
            } else {
                List<Integer> indices = Stream.of(
                                path.substring(position + 1, matcher.end() - 1).split("]\\[", -1))
                        .map(index -> index.equals("*") ? ALL : Integer.parseInt(index))
                        .toList();
                steps.add(value -> elements(value, indices));
            }
        }
        return steps;
    }

    /** Each index applies to all that those before it found. Hive takes a lone result out of its array. */
    private static @Nullable JsonElement elements(JsonElement value, List<Integer> indices) {
        JsonArray found = new JsonArray();
        found.add(value);
        for (int index : indices) {
            JsonArray next = new JsonArray();
            for (JsonElement each : found) {
                if (each instanceof JsonArray array && index == ALL) {
                    next.addAll(array);
                } else if (each instanceof JsonArray array && index < array.size()) {
                    next.add(array.get(index));
                }
            }
            found = next;
        }
        return found.isEmpty() ? null : found.size() == 1 ? found.get(0) : found;
    }

    /** Of an array, the members of its objects in one flat array. */
    private static @Nullable JsonElement member(JsonElement value, String name) {
        if (!(value instanceof JsonArray array)) {
            return value instanceof JsonObject object ? object.get(name) : null;
        }
        JsonArray members = new JsonArray();
        for (JsonElement element : array) {
            JsonElement member = element instanceof JsonObject object ? object.get(name) : null;
            if (member instanceof JsonArray several) {
                members.addAll(several);
            } else if (member != null && !member.isJsonNull()) {
                members.add(member);
            }
        }
        return members.isEmpty() ? null : members;
    }

    private static @Nullable String extract(String json, List<Step> steps) {
        JsonElement value = JsonText.parse(json);
        for (Step step : steps) {
            value = value == null ? null : step.from(value);
        }
        if (value == null || value.isJsonNull()) {
            return null;
        }
        return JsonText.plain(value);
    }
}
