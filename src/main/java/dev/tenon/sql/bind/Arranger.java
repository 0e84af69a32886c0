package dev.tenon.sql.bind;

import dev.tenon.common.Settings;
import dev.tenon.common.Units;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Draw;
import dev.tenon.plan.logical.Limit;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Sort;
import dev.tenon.plan.logical.SortKey;
import dev.tenon.plan.logical.Window;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Term;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ends a query: computes its select list, and applies DISTINCT, the clauses that arrange rows, and LIMIT. */
record Arranger(TermBinder terms, Settings settings) {
    /** The arrangement's terms, those of the distribution first. They see the select list by name, and sort keys by number. */
    static List<Selection.Output> bind(
            Select.Arrangement arrangement, List<Selection.Output> selected, TermBinder terms, Context context) {
        Context withAliases = context.withAliases(name -> named(name, selected));
        return Stream.concat(
                        arrangement.distribution().stream(),
                        arrangement.order().stream().map(Select.SortItem::term))
                .map(term -> new Selection.Output(
                        term.position(),
                        "",
                        (terms.settings().takesPositions(Settings.ORDER_POSITIONS)
                                        ? numbered(term, arrangement, selected)
                                        : Optional.<Expression>empty())
                                .orElseGet(() -> terms.bind(term, withAliases))))
                .toList();
    }

    static Optional<Expression> named(Name name, List<Selection.Output> selected) {
        List<Expression> found = selected.stream()
                .filter(output -> output.name().equals(name.text()))
                .map(Selection.Output::expression)
                .distinct()
                .toList();
        if (found.size() > 1) {
            throw name.position()
                    .error("The select list has several columns called " + name.text()
                            + ". Give them different aliases.");
        }
        return found.stream().findFirst();
    }

    /** {@code DISTRIBUTE BY 1} is a constant, and Hive's way to bring all rows together. */
    private static Optional<Expression> numbered(
            Term term, Select.Arrangement arrangement, List<Selection.Output> selected) {
        if (!(term instanceof Term.Constant constant && constant.value().value() instanceof Long number)
                || arrangement.order().stream().noneMatch(item -> item.term().equals(term))) {
            return Optional.empty();
        }
        if (number < 1 || number > selected.size()) {
            throw term.position()
                    .error("There is no column " + number + ". The select list has "
                            + Units.count(selected.size(), "column") + ".");
        }
        return Optional.of(selected.get(number.intValue() - 1).expression());
    }

    /** The selection's outputs end with what {@link #bind} gave. */
    Binder.Bound finish(Selection selection, Select.Arrangement arrangement, Position position, @Nullable Scope outer) {
        int count = selection.outputs().size()
                - arrangement.distribution().size()
                - arrangement.order().size();
        Map<Column, Expression> projection = new LinkedHashMap<>();
        List<Scope.Entry> entries = new ArrayList<>();
        List<Column> arranging = new ArrayList<>();
        Map<Column, Long> seeds = selection.distinct() ? unselectedDraws(selection, count) : Map.of();
        Map<Column, Expression> random = new LinkedHashMap<>();
        for (Selection.Output output : selection.outputs()) {
            if (entries.size() < count) {
                Column column = terms.columnFor(output.expression(), output.name(), output.position());
                projection.put(column, output.expression());
                entries.add(new Scope.Entry(null, output.name(), column, false));
            } else if (readsJust(seeds.keySet(), output.expression())) {
                Column column = terms.columnFor(output.expression(), "rand()", output.position());
                random.put(column, output.expression());
                arranging.add(column);
            } else {
                arranging.add(arrangingColumn(output, projection, selection.distinct()));
            }
        }
        Relation rows = selection.distinct()
                ? Aggregate.of(selection.relation(), projection, List.of())
                : Project.of(selection.relation(), projection);
        return new Binder.Bound(
                arrange(withRandom(rows, seeds, random), arrangement, arranging), new Scope(entries, outer));
    }

    /** The seeds of the random numbers that only arrange rows. With DISTINCT they are drawn for the rows that it leaves. */
    private static Map<Column, Long> unselectedDraws(Selection selection, int count) {
        Map<Column, Long> seeds = new LinkedHashMap<>();
        for (Relation rows = selection.relation(); rows instanceof Draw draw; rows = draw.input()) {
            seeds.put(draw.column(), draw.seed());
        }
        selection
                .outputs()
                .subList(0, count)
                .forEach(output -> seeds.keySet().removeAll(Expressions.columns(output.expression())));
        return seeds;
    }

    private static boolean readsJust(Set<Column> columns, Expression expression) {
        Set<Column> read = Expressions.columns(expression);
        return !read.isEmpty() && columns.containsAll(read);
    }

    private static Relation withRandom(Relation rows, Map<Column, Long> seeds, Map<Column, Expression> random) {
        Relation drawn = rows;
        for (Map.Entry<Column, Long> seed : seeds.entrySet()) {
            drawn = new Draw(drawn, seed.getKey(), seed.getValue());
        }
        Map<Column, Expression> projection = Expressions.definitions(rows.columns(), rows.columns());
        projection.putAll(random);
        return random.isEmpty() ? rows : Project.of(drawn, projection);
    }

    private Column arrangingColumn(Selection.Output output, Map<Column, Expression> projection, boolean distinct) {
        Expression expression = output.expression();
        Optional<Column> selected = projection.keySet().stream()
                .filter(column -> expression.equals(projection.get(column)))
                .findFirst();
        if (selected.isPresent()) {
            return selected.get();
        }
        if (distinct && !followsFrom(expression, Set.copyOf(projection.values()))) {
            throw output.position()
                    .error("With DISTINCT, rows can be arranged only by what is selected. Add "
                            + Expressions.toSql(expression) + " to the select list.");
        }
        Column column = terms.columnFor(expression, Expressions.toSql(expression), output.position());
        projection.put(column, expression);
        return column;
    }

    private static boolean followsFrom(Expression expression, Set<Expression> selected) {
        return selected.contains(expression)
                || expression.match(
                        column -> false,
                        literal -> true,
                        call -> call.traits().deterministic()
                                && call.arguments().stream().allMatch(argument -> followsFrom(argument, selected)));
    }

    private static Relation sorted(Relation rows, List<SortKey> keys) {
        return keys.isEmpty() ? rows : new Sort(rows, List.of(), keys);
    }

    private Relation arrange(Relation rows, Select.Arrangement arrangement, List<Column> columns) {
        int distributing = arrangement.distribution().size();
        List<SortKey> keys = new ArrayList<>();
        for (Select.SortItem item : arrangement.order()) {
            keys.add(new SortKey(
                    columns.get(distributing + keys.size()), item.ascending(), item.putsNullsFirst(settings)));
        }
        if (arrangement.limit().isPresent()) {
            // As in Hive, the limit takes the first rows of all, however they are distributed.
            Relation first = new Limit(sorted(rows, keys), arrangement.limit().getAsLong());
            return arrangement.offset() == 0
                    ? first
                    : sorted(
                            Window.numbering(first, List.of(), keys, terms.newColumn("row_number()", Type.INT))
                                    .whereNumber(">", arrangement.offset()),
                            keys);
        }
        if (arrangement.total() && settings.enforces(Settings.ORDER_NEEDS_LIMIT)) {
            throw arrangement
                    .order()
                    .get(0)
                    .term()
                    .position()
                    .error("Strict mode refuses ORDER BY without LIMIT. Add one, or "
                            + settings.waiverOf(Settings.ORDER_NEEDS_LIMIT) + ".");
        }
        return columns.isEmpty() ? rows : new Sort(rows, List.copyOf(columns.subList(0, distributing)), keys);
    }
}
