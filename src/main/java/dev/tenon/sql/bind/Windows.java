package dev.tenon.sql.bind;

import dev.tenon.common.Spelling;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Expression;
import dev.tenon.function.Functions;
import dev.tenon.function.define.AggregateFunction;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Group;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.WindowFunction;
import dev.tenon.function.define.Windowed;
import dev.tenon.plan.logical.Frame;
import dev.tenon.sql.bind.window.WindowPlan;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Term;
import dev.tenon.sql.syntax.WindowClause;
import dev.tenon.vector.Type;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Binds the calls with OVER of one SELECT. Each becomes an expression over results that a {@link WindowPlan} computes. */
final class Windows {
    private final TermBinder terms;
    private final Context operands;
    private final Map<String, WindowClause> named = new LinkedHashMap<>();
    private final WindowPlan plan;
    /** CASE and BETWEEN repeat their operands, which must have one value. */
    private final IdentityHashMap<Term, Expression> bound = new IdentityHashMap<>();

    /** {@code operands} is for arguments and keys. */
    Windows(TermBinder terms, List<WindowClause.Named> definitions, Context operands) {
        this.terms = terms;
        this.operands = operands;
        plan = new WindowPlan(terms::newColumn, terms.settings());
        for (WindowClause.Named definition : definitions) {
            if (named.put(definition.name().text(), definition.window()) != null) {
                throw definition
                        .name()
                        .position()
                        .error("The window " + definition.name().text() + " is defined twice. Rename one.");
            }
        }
    }

    WindowPlan plan() {
        return plan;
    }

    /** The value of a term, if it is a call with a window. */
    Optional<Expression> valueOf(Term term) {
        if (!(term instanceof Term.Over over)) {
            return Optional.empty();
        }
        if (!bound.containsKey(over)) {
            bound.put(over, call(over, spec(whole(over.window()))));
        }
        return Optional.ofNullable(bound.get(over));
    }

    private WindowClause whole(WindowClause given) {
        WindowClause window = given;
        Set<String> seen = new HashSet<>();
        for (Name name = window.base(); name != null; name = window.base()) {
            WindowClause base = named.get(name.text());
            if (base == null) {
                throw name.position()
                        .error("There is no window " + name.text() + "."
                                + Spelling.suggestionOr(
                                        "Define it in a WINDOW clause.", name.text(), List.copyOf(named.keySet())));
            }
            if (!seen.add(name.text())) {
                throw name.position()
                        .error("The window " + name.text() + " is defined in terms of itself. Write its parts out.");
            }
            window = window.inheriting(base);
        }
        return window;
    }

    private WindowPlan.Spec spec(WindowClause window) {
        List<WindowPlan.Key> order = window.order().stream()
                .map(item -> new WindowPlan.Key(
                        terms.bind(item.term(), operands), item.ascending(), item.putsNullsFirst(terms.settings())))
                .toList();
        Frame frame = window.frame() == null ? Frame.THROUGH_PEERS : window.frame();
        if (!frame.inRows() && frame.hasDistance()) {
            Type type = order.size() == 1 ? order.get(0).value().type() : Type.VOID;
            if (!type.isNumeric() && !Casts.isTime(type)) {
                throw window.position()
                        .error(
                                "A RANGE with a distance needs exactly one sort key, which is a number, a date or a timestamp. Order by one, or use ROWS.");
            }
        }
        return new WindowPlan.Spec(
                window.partition().stream()
                        .map(key -> terms.bind(key, operands))
                        .toList(),
                order,
                order.isEmpty() && !frame.inRows() ? Frame.WHOLE : frame);
    }

    private Expression call(Term.Over over, WindowPlan.Spec spec) {
        Position position = over.position();
        Definition definition =
                position.blame(() -> terms.functions().get(over.call().function()));
        Context context = definition instanceof Definition.Aggregate
                ? operands.withShorthands(term -> neighbour(term, over, spec))
                : operands;
        List<Expression> arguments = over.call().arguments().stream()
                .map(argument -> terms.bind(argument, context))
                .toList();
        Invocation given = new Invocation(Functions.CATALOG, definition.names().get(0), arguments, terms.settings());
        if (over.ignoresNulls() != null && !takesValueFromAnotherRow(definition)) {
            throw position.error(given.name() + " takes neither IGNORE NULLS nor RESPECT NULLS. Leave it out.");
        }
        if (definition instanceof Definition.Aggregate aggregate) {
            return position.blame(() -> aggregate.resolver().resolve(given, new Framed(plan, spec, over.distinct())));
        }
        if (!(definition instanceof Definition.Window function)) {
            throw position.error(given.name() + " is neither an aggregate nor a window function, so it takes no OVER.");
        }
        if (over.distinct()) {
            throw position.error(given.name() + " is not an aggregate function, so it takes no DISTINCT.");
        }
        return position.blame(() ->
                function.resolver().resolve(given, new Placed(plan, spec, Boolean.TRUE.equals(over.ignoresNulls()))));
    }

    private static boolean takesValueFromAnotherRow(Definition definition) {
        return definition instanceof Definition.Window window
                && (window.function().kind() == WindowFunction.Kind.NEIGHBOUR
                        || window.function().kind() == WindowFunction.Kind.ROW_OF_FRAME);
    }

    /** As in Hive, {@code sum(x - lag(x)) OVER w} gives the window to the lag too. */
    private Optional<Expression> neighbour(Term term, Term.Over around, WindowPlan.Spec spec) {
        return term instanceof Term.Apply apply
                        && terms.functions().find(apply.function()).orElse(null) instanceof Definition.Window window
                        && window.function().kind() == WindowFunction.Kind.NEIGHBOUR
                ? Optional.of(call(new Term.Over(apply, false, null, around.window()), spec))
                : Optional.empty();
    }

    private record Framed(WindowPlan plan, WindowPlan.Spec spec, boolean isDistinct) implements Group {
        @Override
        public Group withDuplicates() {
            return new Framed(plan, spec, false);
        }

        @Override
        public Expression aggregate(AggregateFunction function, Type result, List<Expression> arguments) {
            return plan.aggregate(spec, function, result, isDistinct, arguments);
        }
    }

    private record Placed(WindowPlan plan, WindowPlan.Spec spec, boolean ignoresNulls) implements Windowed {
        @Override
        public Expression compute(
                WindowFunction function, Type result, boolean skipsNulls, List<Expression> arguments) {
            return plan.function(spec, function, result, skipsNulls, arguments);
        }
    }
}
