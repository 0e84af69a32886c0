package dev.tenon.planner.estimate;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Side;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Draw;
import dev.tenon.plan.logical.Expand;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Forbid;
import dev.tenon.plan.logical.Generate;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Limit;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.plan.logical.Sort;
import dev.tenon.plan.logical.Union;
import dev.tenon.plan.logical.Window;
import dev.tenon.planner.condition.TermSides;
import dev.tenon.storage.table.ColumnSummary;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How many rows a relation probably has, taking conditions to be independent. These guesses order joins and pick the side to
 * try first. Nothing that must fit in memory relies on them: that goes by {@link Estimate} and by measurements.
 */
public final class Cardinality {
    /** The table column that a column's values come from. */
    record Origin(int scan, double tableRows, ColumnSummary statistics, Type type, boolean padded) {
        Origin afterOuterJoin() {
            return new Origin(scan, tableRows, statistics, type, true);
        }

        /** Whether it has about one row for each whole number of its range, as a table's own numbering does. */
        boolean isDenseKey() {
            return type.isIntegral()
                    && Math.abs((statistics.greatest() - statistics.least() + 1) / tableRows - 1) < 0.01;
        }

        /** Without ANALYZE this is the most that there can be. */
        double distinct() {
            if (statistics.isCounted()) {
                return Math.max(1, statistics.distinct());
            }
            double range = statistics.greatest() - statistics.least() + 1;
            boolean whole = type.isIntegral() || type.equals(Type.DATE);
            return Math.max(1, whole && range < tableRows ? range : tableRows);
        }
    }

    private static final double TYPICAL_LIST_BYTES = 80;

    private final Map<Table, TableFiles> files;
    private final IdentityHashMap<Relation, Double> rows = new IdentityHashMap<>();
    private final Map<Column, Origin> origins = new HashMap<>();
    private final Selectivity selectivity = new Selectivity(this::originOf);

    public Cardinality(Map<Table, TableFiles> files) {
        this.files = files;
    }

    public double rows(Relation relation) {
        Double known = rows.get(relation);
        if (known == null) {
            known = Math.min(1e18, Math.max(1, relation.accept(new Guess())));
            rows.put(relation, known);
        }
        return known;
    }

    /** How many combinations of values the columns that these expressions read probably have. */
    public double distinct(Relation relation, Collection<? extends Expression> expressions) {
        return DistinctValues.of(this, relation, expressions);
    }

    private final class Guess implements Relation.Visitor<Double> {
        @Override
        public Double scan(Scan scan) {
            return ofScan(scan);
        }

        @Override
        public Double singleRow(SingleRow row) {
            return 1.0;
        }

        @Override
        public Double shared(Shared shared) {
            double stored = rows(shared.plan().relation());
            inherit(shared.columns(), shared.plan().columns());
            return stored;
        }

        @Override
        public Double filter(Filter filter) {
            return rows(filter.input()) * selectivity.of(filter.condition());
        }

        @Override
        public Double forbid(Forbid forbid) {
            return rows(forbid.input());
        }

        @Override
        public Double project(Project project) {
            double input = rows(project.input());
            inherit(project.columns(), project.expressions());
            return input;
        }

        @Override
        public Double expand(Expand expand) {
            return rows(expand.input()) * expand.projections().size();
        }

        @Override
        public Double generate(Generate generate) {
            return rows(generate.input()) * Math.max(1, generate.call().rowsPerRow(TYPICAL_LIST_BYTES));
        }

        @Override
        public Double draw(Draw draw) {
            return rows(draw.input());
        }

        @Override
        public Double aggregate(Aggregate aggregate) {
            double groups = distinct(aggregate.input(), aggregate.keyExpressions());
            inherit(aggregate.keys(), aggregate.keyExpressions());
            return groups;
        }

        @Override
        public Double window(Window window) {
            return rows(window.input());
        }

        @Override
        public Double sort(Sort sort) {
            return rows(sort.input());
        }

        @Override
        public Double limit(Limit limit) {
            return Math.min(rows(limit.input()), (double) limit.count());
        }

        @Override
        public Double union(Union union) {
            double all =
                    union.inputs().stream().mapToDouble(Cardinality.this::rows).sum();
            inherit(
                    union.columns(),
                    Collections.max(union.inputs(), Comparator.comparingDouble(Cardinality.this::rows))
                            .columns());
            return all;
        }

        @Override
        public Double join(Join join) {
            return ofJoin(join);
        }
    }

    private double ofScan(Scan scan) {
        TableFiles table = requireNonNull(files.get(scan.table()));
        double count = (double) table.rows();
        for (int index = 0; index < scan.columns().size(); index++) {
            Column column = scan.columns().get(index);
            origins.put(
                    column,
                    new Origin(
                            scan.columns().get(0).id(),
                            count,
                            table.statisticsOf(scan.positions().get(index)),
                            column.type(),
                            false));
        }
        return count;
    }

    private void inherit(List<Column> columns, List<? extends Expression> expressions) {
        Expressions.definitions(columns, expressions)
                .forEach((column, expression) -> originOf(expression).ifPresent(origin -> origins.put(column, origin)));
    }

    Optional<Origin> originOf(Expression expression) {
        return expression.match(
                column -> Optional.ofNullable(origins.get(column)),
                literal -> Optional.empty(),
                call -> call.function().equals(Call.CAST) ? originOf(call.argument(0)) : Optional.empty());
    }

    private double ofJoin(Join join) {
        double left = rows(join.left());
        double right = rows(join.right());
        TermSides sides = new TermSides(join);
        List<TermSides.Operands> keys = new ArrayList<>();
        double pairs = left * right;
        for (Expression term : Expressions.conjuncts(join.condition())) {
            Optional<TermSides.Operands> key = sides.key(term);
            key.ifPresent(keys::add);
            pairs *= key.isPresent() ? 1 : selectivity.of(withoutGuards(term, sides, left, right));
        }
        pairs /= Math.max(distinctKeys(keys, left, right), distinctDenseKeys(join, keys));
        for (Side side : Side.values()) {
            if (join.type().emitsPairs() && join.type().keepsUnmatched(side.other())) {
                join.input(side)
                        .columns()
                        .forEach(column ->
                                origins.computeIfPresent(column, (unused, origin) -> origin.afterOuterJoin()));
            }
        }
        return switch (join.type()) {
            case INNER -> pairs;
            case LEFT -> Math.max(pairs, left);
            case RIGHT -> Math.max(pairs, right);
            case FULL -> Math.max(pairs, Math.max(left, right));
            case SEMI -> Math.min(pairs, left);
            case ANTI -> Math.max(left - pairs, left / 2);
        };
    }

    /** An alternative that asks nothing but the one row of a subquery is mostly there for when that has several. */
    private static Expression withoutGuards(Expression term, TermSides sides, double leftRows, double rightRows) {
        if (!(term instanceof Call call) || !call.function().equals(Call.OR) || Math.min(leftRows, rightRows) > 1) {
            return term;
        }
        Side single = leftRows < rightRows ? Side.LEFT : Side.RIGHT;
        List<Expression> others = call.arguments().stream()
                .filter(each -> !sides.readsOnly(single, each))
                .toList();
        return others.isEmpty() ? term : Expressions.or(others);
    }

    /** A row finds just one partner in a table's own numbering, however few of its numbers the other side uses. */
    private double distinctDenseKeys(Join join, List<TermSides.Operands> keys) {
        double most = 1;
        for (TermSides.Operands key : keys) {
            for (Side side : Side.values()) {
                Expression own = side.of(key.left(), key.right());
                if (originOf(own).filter(Origin::isDenseKey).isPresent()) {
                    most = Math.max(most, distinct(join.input(side), List.of(own)));
                }
            }
        }
        return most;
    }

    /** How many values the keys are drawn from. A table has no more combinations of its columns than rows. */
    private double distinctKeys(List<TermSides.Operands> keys, double leftRows, double rightRows) {
        double product = 1;
        double most = 1;
        for (TermSides.Operands key : keys) {
            Optional<Origin> left = originOf(key.left());
            Optional<Origin> right = originOf(key.right());
            double one = left.map(Origin::distinct).orElse(leftRows);
            double other = right.map(Origin::distinct).orElse(rightRows);
            // Of two upper bounds the lower is nearer the truth.
            boolean counted = Stream.of(left, right)
                    .allMatch(origin ->
                            origin.isPresent() && origin.get().statistics().isCounted());
            double distinct = counted ? Math.max(one, other) : Math.min(one, other);
            product *= distinct;
            most = Math.max(most, distinct);
        }
        double combinations = Math.min(
                tableRows(keys.stream().map(TermSides.Operands::left)),
                tableRows(keys.stream().map(TermSides.Operands::right)));
        return Math.max(most, Math.min(product, combinations));
    }

    /** Infinite unless the keys are all of one table. */
    private double tableRows(Stream<Expression> keys) {
        List<Origin> found = keys.flatMap(key -> originOf(key).stream()).toList();
        return found.stream().map(Origin::scan).distinct().count() == 1
                ? found.get(0).tableRows()
                : Double.POSITIVE_INFINITY;
    }
}
