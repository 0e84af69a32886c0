package dev.tenon.function;

import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Functions that are other ways to write what Tenon has. */
final class Shorthands {
    static final List<Definition> DEFINITIONS = List.of(
            Definition.shorthand(
                    "typeof",
                    "typeof(a): the name of a's type",
                    given -> new Literal(Type.STRING, given.expect(1).type(0).toString())),
            Definition.shorthand("current_catalog", "current_catalog(): 'hive', the name of the one catalog", given -> {
                given.expect(0);
                return new Literal(Type.STRING, "hive");
            }),
            like("likeany", "a LIKE ANY (p, q, ...): a LIKE p OR a LIKE q ...", Expressions::or),
            like("likeall", "a LIKE ALL (p, q, ...): a LIKE p AND a LIKE q ...", Expressions::and),
            Definition.shorthand("elt", "elt(n, a, b, ...): the nth of the texts, counted from 1", Shorthands::nth),
            Definition.shorthand(
                    "field",
                    "field(a, b, c, ...): the place of the first of b, c, ... that equals a, counted from 1; 0 if none does",
                    Shorthands::place),
            synonym("index", Call.ELEMENT, "index(a, i): a[i]"),
            synonym("mid", "substr", "mid(a, start[, length]): the same as substr"),
            synonym("position", "locate", "position(part, a[, start]): the same as locate"),
            synonym("is_not_distinct_from", Call.NULL_SAFE_EQUAL, "is_not_distinct_from(a, b): a <=> b"));

    private Shorthands() {}

    private static Definition synonym(String name, String function, String description) {
        return Definition.shorthand(
                name, description, given -> given.catalog().call(function, given.arguments(), given.settings()));
    }

    private static Definition like(String name, String description, Function<List<Expression>, Expression> connect) {
        return Definition.shorthand(
                name,
                description,
                given -> connect.apply(given.expect(2, Invocation.ANY).arguments().stream()
                        .skip(1)
                        .map(pattern -> given.call("like", given.get(0), pattern))
                        .toList()));
    }

    private static Expression nth(Invocation given) {
        Expression wanted = given.expect(2, Invocation.ANY)
                .as(0, Type.INT, type -> type.isNumeric() || type.isText(), "an integer");
        return firstWhere(
                given,
                index -> given.call(Call.EQUAL, wanted, number(index)),
                index -> Coercions.cast(given.text(index), Type.STRING),
                Literal.NULL);
    }

    private static Expression place(Invocation given) {
        return firstWhere(
                given.expect(2, Invocation.ANY),
                index -> given.call(Call.EQUAL, given.get(0), given.get(index)),
                Shorthands::number,
                number(0));
    }

    /** A CASE with a branch for each argument after the first. */
    private static Expression firstWhere(
            Invocation given, IntFunction<Expression> condition, IntFunction<Expression> value, Expression otherwise) {
        List<Expression> parts = new ArrayList<>();
        for (int index = 1; index < given.size(); index++) {
            parts.add(condition.apply(index));
            parts.add(value.apply(index));
        }
        parts.add(otherwise);
        return given.catalog().call(Call.CASE, parts, given.settings());
    }

    private static Expression number(int value) {
        return new Literal(Type.INT, (long) value);
    }
}
