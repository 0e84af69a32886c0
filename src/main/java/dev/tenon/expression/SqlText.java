package dev.tenon.expression;

import static java.util.stream.Collectors.joining;

import dev.tenon.value.ValueText;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Writes an expression as SQL for people to read. Long lists are cut short. */
final class SqlText {
    private static final int MAX_ITEMS = 12;

    private static final Set<String> COMPARISONS = Set.of("=", "<=>", "<>", "<", "<=", ">", ">=", "like", "rlike");
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%", "div", "&", "|", "^");
    private static final Map<String, String> PREFIXES = Map.of("negative", "-", "~", "~");
    private static final Map<String, String> TESTS = Map.of(
            Call.IS_NULL,
            "NULL",
            Call.IS_NOT_NULL,
            "NOT NULL",
            "istrue",
            "TRUE",
            "isnottrue",
            "NOT TRUE",
            "isfalse",
            "FALSE",
            Call.IS_NOT_FALSE,
            "NOT FALSE");

    /** From the loosest to the tightest. An operand is in parentheses unless it binds tighter than its operator. */
    private enum Binding {
        CONNECTIVE,
        PREDICATE,
        ARITHMETIC,
        PRIMARY
    }

    private SqlText() {}

    static String of(Expression expression) {
        return expression.match(Column::name, SqlText::ofLiteral, SqlText::ofCall);
    }

    private static String ofLiteral(Literal literal) {
        Object value = literal.value();
        if (value == null) {
            return "NULL";
        }
        Type type = literal.type();
        String text = ValueText.format(type, value);
        if (type.isNumeric() || type.equals(Type.BOOLEAN)) {
            return value instanceof Boolean ? upper(text) : text;
        }
        String quoted = "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'";
        return type.isText() ? quoted : upper(type.toString()) + " " + quoted;
    }

    private static String ofCall(Call call) {
        String name = call.function();
        List<Expression> arguments = call.arguments();
        if (name.equals(Call.AND) || name.equals(Call.OR) || COMPARISONS.contains(name) || ARITHMETIC.contains(name)) {
            return list(arguments, " " + upper(name) + " ", argument -> operand(argument, binding(call)));
        }
        if (TESTS.containsKey(name)) {
            return operand(call.argument(0), Binding.PREDICATE) + " IS " + TESTS.get(name);
        }
        if (PREFIXES.containsKey(name)) {
            return PREFIXES.get(name) + operand(call.argument(0), Binding.ARITHMETIC);
        }
        return switch (name) {
            case Call.NOT -> "NOT " + operand(call.argument(0), Binding.PREDICATE);
            case Call.CAST -> "CAST(" + of(call.argument(0)) + " AS " + call.type() + ")";
            case Call.IN ->
                operand(call.argument(0), Binding.PREDICATE) + " IN ("
                        + list(arguments.subList(1, arguments.size()), ", ", SqlText::of) + ")";
            case Call.CASE -> {
                List<Integer> branches =
                        IntStream.range(0, arguments.size() / 2).boxed().toList();
                yield "CASE "
                        + list(
                                branches,
                                " ",
                                branch -> "WHEN " + of(call.argument(2 * branch)) + " THEN "
                                        + of(call.argument(2 * branch + 1)))
                        + " ELSE " + of(call.argument(arguments.size() - 1)) + " END";
            }
            case Call.FIELD -> of(call.argument(0)) + "." + ((Literal) call.argument(1)).value();
            case Call.ELEMENT -> of(call.argument(0)) + "[" + of(call.argument(1)) + "]";
            default -> name + "(" + list(arguments, ", ", SqlText::of) + ")";
        };
    }

    private static String operand(Expression operand, Binding operator) {
        return operand instanceof Call call && binding(call).compareTo(operator) <= 0
                ? "(" + of(operand) + ")"
                : of(operand);
    }

    private static Binding binding(Call call) {
        String name = call.function();
        if (name.equals(Call.AND) || name.equals(Call.OR)) {
            return Binding.CONNECTIVE;
        }
        if (COMPARISONS.contains(name) || TESTS.containsKey(name) || name.equals(Call.IN) || name.equals(Call.NOT)) {
            return Binding.PREDICATE;
        }
        return ARITHMETIC.contains(name) || PREFIXES.containsKey(name) ? Binding.ARITHMETIC : Binding.PRIMARY;
    }

    private static <T> String list(List<T> items, String separator, Function<T, String> write) {
        String shown = items.stream().limit(MAX_ITEMS).map(write).collect(joining(separator));
        return items.size() <= MAX_ITEMS ? shown : shown + separator + "... " + (items.size() - MAX_ITEMS) + " more";
    }

    private static String upper(String text) {
        return text.toUpperCase(Locale.ROOT);
    }
}
