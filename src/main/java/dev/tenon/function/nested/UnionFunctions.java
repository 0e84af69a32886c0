package dev.tenon.function.nested;

import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Input;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.value.NullFlags;
import dev.tenon.value.Words;
import dev.tenon.vector.Field;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Makes values of a UNIONTYPE, and takes them apart. */
public final class UnionFunctions {
    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    "create_union",
                    "create_union(tag, a, b, ...): a union that holds the value at that place, counted from 0",
                    Traits.LENIENT,
                    given -> given.expect(2, Byte.MAX_VALUE)
                            .returning(
                                    Type.union(
                                            Expressions.types(given.arguments().subList(1, given.size()))),
                                    given.each(index -> index == 0 ? given.integer(0) : given.get(index))),
                    (call, arguments) -> input -> create(arguments, input)),
            Definition.of(
                    "extract_union",
                    "extract_union(u[, tag]): a union's value if it has that tag, or else a struct with the fields tag_0, tag_1 and so on",
                    Traits.STRICT,
                    UnionFunctions::resolveExtract,
                    UnionFunctions::compileExtract));

    private UnionFunctions() {}

    private static Vector create(List<Kernel> arguments, Input input) {
        LongVector tags = arguments.get(0).words(input);
        NullFlags unknown = new NullFlags(tags);
        for (int row = 0; row < tags.size(); row++) {
            if (tags.values()[row] < 0 || tags.values()[row] >= arguments.size() - 1) {
                unknown.set(row);
            }
        }
        List<Vector> members =
                new ArrayList<>(List.of(Words.compute(tags.size(), unknown.toArray(), row -> tags.values()[row])));
        for (int tag = 0; tag < arguments.size() - 1; tag++) {
            Vector member = arguments.get(tag + 1).evaluate(input);
            boolean[] nulls = new boolean[tags.size()];
            for (int row = 0; row < nulls.length; row++) {
                nulls[row] = member.isNull(row) || tags.values()[row] != tag;
            }
            members.add(member.withNulls(nulls));
        }
        return new StructVector(tags.size(), members, unknown.toArray());
    }

    private static Expression resolveExtract(Invocation given) {
        if (given.expect(1, 2).type(0).kind() != Type.Kind.UNION) {
            throw given.wrong(0, "a union");
        }
        List<Field> members = given.type(0).children();
        if (given.size() == 1) {
            return given.returning(
                    Type.struct(IntStream.range(0, members.size())
                            .mapToObj(tag ->
                                    new Field("tag_" + tag, members.get(tag).type()))
                            .toList()),
                    given.arguments());
        }
        long tag = given.constant(1, Long.class, "a constant tag");
        if (tag < 0 || tag >= members.size()) {
            throw given.wrong(1, "a tag below " + members.size());
        }
        return given.call(Call.FIELD, given.call(given.name(), given.get(0)), new Literal(Type.STRING, "tag_" + tag));
    }

    private static Kernel compileExtract(Call call, List<Kernel> arguments) {
        return input -> {
            StructVector unions = (StructVector) arguments.get(0).evaluate(input);
            return new StructVector(
                    unions.size(), unions.members().subList(1, unions.members().size()), unions.nulls());
        };
    }
}
