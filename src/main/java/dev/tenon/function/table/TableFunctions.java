package dev.tenon.function.table;

import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.TableCall;
import dev.tenon.function.define.TableFunction;
import dev.tenon.function.nested.CollectionFunctions;
import dev.tenon.function.operator.Conditionals;
import dev.tenon.function.text.JsonFunctions;
import dev.tenon.function.text.UrlFunctions;
import dev.tenon.value.TextsBuilder;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hive's table functions. */
public final class TableFunctions {
    private static final TableFunction EXPLODE = unnesting("explode", false);
    private static final TableFunction POSEXPLODE = unnesting("posexplode", true);
    private static final TableFunction INLINE =
            new TableFunction("inline", true, TableFunctions::elements, call -> new Unnesting(false, true));

    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    EXPLODE,
                    "explode(a), explode(m): a row for each element of an array, as col, or for each entry of a map, as key and value",
                    given -> resolveExplode(EXPLODE, given, List.of(), "col", "value")),
            Definition.of(
                    POSEXPLODE,
                    "posexplode(a), posexplode(m): the same as explode, with the place from 0 first, as pos and val, or pos, key and val",
                    given -> resolveExplode(POSEXPLODE, given, List.of(new Field("pos", Type.INT)), "val", "val")),
            Definition.of(
                    INLINE,
                    "inline(a): a row for each struct in an array, with a column for each field",
                    TableFunctions::resolveInline),
            new Definition.Table(
                    List.of("stack"),
                    "stack(n, a, b, ...): the values as n rows, in the columns col0, col1 and so on; NULL fills what is left",
                    TableFunctions::resolveStack,
                    null),
            tuple(
                    "json_tuple",
                    "json_tuple(json, name, ...): one row with those members of an object, in the columns c0, c1 and so on",
                    JsonFunctions::members),
            tuple(
                    "parse_url_tuple",
                    "parse_url_tuple(url, part, ...): one row with those parts as parse_url gives them, in c0, c1 and so on; 'QUERY:k' is the parameter k",
                    UrlFunctions::parts));

    /** Reads a text once, and then gives its parts by name. */
    private interface Reader {
        Function<String, @Nullable String> read(String text);
    }

    private TableFunctions() {}

    private static TableFunction unnesting(String name, boolean withPositions) {
        return new TableFunction(
                name,
                true,
                TableFunctions::elements,
                call -> new Unnesting(
                        withPositions, call.arguments().get(0).type().kind() == Type.Kind.MAP));
    }

    /** No element takes less than a word, so this errs towards too many. */
    private static double elements(TableCall call, double argumentBytes) {
        return call.arguments().get(0) instanceof Call list && list.function().equals("array")
                ? list.arguments().size()
                : argumentBytes / Long.BYTES;
    }

    private static TableCall resolveExplode(
            TableFunction function, Invocation given, List<Field> first, String element, String value) {
        Type type = given.expect(1).type(0);
        List<Field> results = new ArrayList<>(first);
        if (type.kind() == Type.Kind.ARRAY) {
            results.add(new Field(element, type.elementType()));
        } else if (type.kind() == Type.Kind.MAP) {
            results.add(type.children().get(0));
            results.add(new Field(value, type.children().get(1).type()));
        } else {
            throw given.wrong(0, "an array or a map");
        }
        return new TableCall(function, given.arguments(), List.copyOf(results));
    }

    private static TableCall resolveInline(Invocation given) {
        Type type = given.expect(1).type(0);
        if (type.kind() != Type.Kind.ARRAY || type.elementType().kind() != Type.Kind.STRUCT) {
            throw given.wrong(0, "an array of structs");
        }
        List<Field> results = type.elementType().children().stream()
                .map(field -> new Field(field.name().toLowerCase(Locale.ROOT), field.type()))
                .toList();
        return new TableCall(INLINE, given.arguments(), results);
    }

    private static TableCall resolveStack(Invocation given) {
        long rows = given.expect(2, Invocation.ANY).constant(0, Long.class, "a constant number of rows");
        if (rows < 1 || rows > 100_000) {
            throw given.wrong(0, "from 1 to 100,000 rows");
        }
        int width = (int) ((given.size() - 2) / rows + 1);
        List<Field> results = IntStream.range(0, width)
                .mapToObj(column -> new Field(
                        "col" + column,
                        Conditionals.commonType(given, index -> index > 0 && (index - 1) % width == column)))
                .toList();
        Expression[] structs = new Expression[(int) rows];
        Arrays.setAll(
                structs,
                row -> CollectionFunctions.struct(
                        given,
                        IntStream.range(0, width)
                                .mapToObj(column -> {
                                    int index = 1 + row * width + column;
                                    return Coercions.cast(
                                            index < given.size() ? given.get(index) : Literal.NULL,
                                            results.get(column).type());
                                })
                                .toList()));
        return new TableCall(INLINE, List.of(given.call("array", structs)), results);
    }

    private static Definition tuple(String name, String description, Reader reader) {
        TableFunction function = new TableFunction(
                name,
                true,
                (call, argumentBytes) -> 1,
                call -> (arguments, output) ->
                        output.accept(parts(arguments, reader), Rows.range(0, arguments.size())));
        return Definition.of(
                function,
                description,
                given -> new TableCall(
                        function,
                        given.expect(2, Invocation.ANY).each(given::text),
                        IntStream.range(0, given.size() - 1)
                                .mapToObj(index -> new Field("c" + index, Type.STRING))
                                .toList()));
    }

    private static Batch parts(Batch arguments, Reader reader) {
        int size = arguments.size();
        BytesVector texts = (BytesVector) arguments.column(0);
        List<TextsBuilder> columns = Stream.generate(TextsBuilder::new)
                .limit(arguments.columns().size() - 1L)
                .toList();
        for (int row = 0; row < size; row++) {
            Function<String, @Nullable String> parts = texts.isNull(row) ? null : reader.read(texts.textAt(row));
            for (int column = 0; column < columns.size(); column++) {
                BytesVector names = (BytesVector) arguments.column(column + 1);
                columns.get(column).add(parts == null || names.isNull(row) ? null : parts.apply(names.textAt(row)));
            }
        }
        return new Batch(size, columns.stream().<Vector>map(TextsBuilder::build).toList());
    }
}
