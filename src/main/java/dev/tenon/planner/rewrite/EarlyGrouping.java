package dev.tenon.planner.rewrite;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.plan.Side;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.logical.Expand;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.planner.estimate.Cardinality;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Combines rows into states before they are joined or copied for grouping sets, where that probably leaves far fewer.
 *
 * <pre>
 * sum(s.price) GROUP BY i.name  over  s JOIN i ON s.item = i.id
 *
 * s  ->  combine by s.item: state of sum(s.price)  ->  join i  ->  group by i.name: merge the states
 * </pre>
 *
 * <p>The early keys are all the columns that are read further up, so the rows of an early group would have met the same fate. A state
 * that finds three partners is merged three times, as its rows would have been added. Each task combines on its own, with no
 * shuffle, and gives up where that does not pay, so a wrong guess costs little.
 *
 * <p>The right side of a semi or an anti join is treated as a grouping without aggregates, since its duplicates do not matter.
 */
final class EarlyGrouping {
    /** Apart from those of the binder and of the other rules. */
    private static final int FIRST_COLUMN_ID = 3 << 28;

    private static final double LEAST_ROWS = 10_000;
    private static final double LEAST_ROWS_PER_GROUP = 3;
    /** About what a task's table for combining holds. */
    private static final double MOST_GROUPS = 250_000;
    /** An argument that repeats a computed column could double in size at every subquery that it passes. */
    private static final int MOST_ARGUMENT_SIZE = 200;

    // The work for one row, roughly in look-ups of an integer.
    private static final double FILTER_WORK = 0.3;
    private static final double PROBE_WORK = 1;
    private static final double BUILD_WORK = 3;
    private static final double WORD_KEY_WORK = 0.5;
    private static final double OTHER_KEY_WORK = 2;
    private static final double AGGREGATION_WORK = 0.3;

    /**
     * What is wanted of a relation: {@code keys}, and for each group of them the {@code states}.
     *
     * @param work that which its rows cause, up to and including the grouping
     */
    private record Demand(Set<Column> keys, List<Aggregation> states, double work) {
        Demand alsoReading(List<? extends Expression> expressions, double moreWork) {
            Set<Column> more = new LinkedHashSet<>(keys);
            more.addAll(Expressions.columnsOfAll(expressions));
            return new Demand(more, states, work + moreWork);
        }

        List<Column> stateColumns() {
            return states.stream().map(Aggregation::output).toList();
        }
    }

    /** A relation that meets a demand, and the work that this saves. */
    private record Offer(Relation relation, double gain) {
        Offer under(UnaryOperator<Relation> node) {
            return new Offer(node.apply(relation), gain);
        }
    }

    private final Map<Table, TableFiles> files;
    private final Cardinality cardinality;
    private int nextId = FIRST_COLUMN_ID;

    EarlyGrouping(Map<Table, TableFiles> files) {
        this.files = files;
        cardinality = new Cardinality(files);
    }

    Relation apply(Relation original) {
        Relation relation = original.mapInputs(this::apply);
        if (relation instanceof Aggregate aggregate) {
            return beneath(aggregate);
        }
        return relation instanceof Join join && !join.type().emitsPairs() ? withFewerDuplicates(join) : relation;
    }

    private Relation beneath(Aggregate aggregate) {
        if (!aggregate.isDeterministic()
                || !aggregate.aggregations().stream().allMatch(Aggregation::isLight)
                || aggregate.aggregations().stream()
                        .anyMatch(each -> each.phase().takesStates())
                || callsUsersCode(aggregate)) {
            return aggregate;
        }
        Optional<Offer> offer = split(aggregate, false);
        if (aggregate.aggregations().stream().anyMatch(each -> conditionalArgument(each) != null)) {
            offer = better(offer, split(aggregate, true));
        }
        return offer.map(Offer::relation).orElse(aggregate);
    }

    /**
     * With {@code lateConditions}, {@code sum(if(c, x, NULL))} merges the states of {@code sum(x)} where {@code c} holds. Then the
     * condition may read another table than the value does.
     */
    private Optional<Offer> split(Aggregate aggregate, boolean lateConditions) {
        Set<Column> keys = Expressions.columnsOfAll(aggregate.keyExpressions());
        Map<List<Object>, Aggregation> states = new LinkedHashMap<>();
        List<Aggregation> merges = new ArrayList<>();
        for (Aggregation each : aggregate.aggregations()) {
            Call conditional = lateConditions ? conditionalArgument(each) : null;
            List<Expression> arguments = conditional == null ? each.arguments() : List.of(conditional.argument(1));
            Type type = each.call().stateType();
            Expression state = states.computeIfAbsent(
                            List.of(each.call(), arguments),
                            unused -> new Aggregation(
                                    new Column(nextId++, each.output().name(), type),
                                    each.call(),
                                    arguments,
                                    Aggregation.Phase.TO_STATE))
                    .output();
            if (conditional != null) {
                keys.addAll(Expressions.columns(conditional.argument(0)));
                state = new Call(
                        conditional.routine(), type, List.of(conditional.argument(0), state, new Literal(type, null)));
            }
            merges.add(new Aggregation(
                    each.output(),
                    each.call(),
                    List.of(state),
                    each.phase().givesState() ? Aggregation.Phase.STATES_TO_STATE : Aggregation.Phase.FROM_STATES));
        }
        double work = cardinality.rows(aggregate.input()) * workOfGrouping(aggregate.keyExpressions(), merges);
        return within(aggregate.input(), new Demand(keys, List.copyOf(states.values()), work))
                .map(offer -> offer.under(aggregate.computing(merges)::over));
    }

    /** Its one argument, if that is a value where a condition holds, and otherwise NULL. */
    private static @Nullable Call conditionalArgument(Aggregation aggregation) {
        return aggregation.arguments().size() == 1
                        && aggregation.arguments().get(0) instanceof Call call
                        && (call.function().equals(Call.IF) || call.function().equals(Call.CASE))
                        && call.arguments().size() == 3
                        && call.argument(2) instanceof Literal otherwise
                        && otherwise.value() == null
                ? call
                : null;
    }

    private Relation withFewerDuplicates(Join join) {
        if (!join.isDeterministic() || callsUsersCode(join)) {
            return join;
        }
        Set<Column> keys = Expressions.columns(join.condition());
        keys.retainAll(Set.copyOf(join.right().columns()));
        // A right side that is much the larger is not put in a hash table, and only looks its rows up.
        boolean isBuilt = cardinality.distinct(join.right(), keys) < cardinality.rows(join.left());
        double work =
                cardinality.rows(join.right()) * (isBuilt ? BUILD_WORK + workOfGrouping(keys, List.of()) : PROBE_WORK);
        return hasBuckets(join.right())
                ? join
                : best(join.right(), new Demand(keys, List.of(), work))
                        .<Relation>map(offer -> new Join(join.type(), join.left(), offer.relation(), join.condition()))
                        .orElse(join);
    }

    private Optional<Offer> best(Relation relation, Demand demand) {
        // Rows that are dropped further up must not make the statement fail.
        for (Aggregation state : demand.states()) {
            for (Expression argument : state.arguments()) {
                if (argument.canFail() || Expressions.size(argument) > MOST_ARGUMENT_SIZE) {
                    return Optional.empty();
                }
            }
        }
        return better(over(relation, demand), within(relation, demand));
    }

    private static Optional<Offer> better(Optional<Offer> one, Optional<Offer> other) {
        return one.isEmpty()
                        || (other.isPresent() && other.get().gain() > one.get().gain())
                ? other
                : one;
    }

    /** Combines the relation's own rows. */
    private Optional<Offer> over(Relation relation, Demand demand) {
        double rows = cardinality.rows(relation);
        // What is computed from a key could tell 0.0 from -0.0.
        if (rows < LEAST_ROWS
                || demand.keys().isEmpty()
                || demand.keys().stream().anyMatch(key -> key.type().hasUnlikeEquals())) {
            return Optional.empty();
        }
        double groups = cardinality.distinct(relation, demand.keys());
        double saved = demand.work() * (1 - groups / rows);
        double spent = (rows + groups) * workOfGrouping(demand.keys(), demand.states());
        if (groups > Math.min(MOST_GROUPS, rows / LEAST_ROWS_PER_GROUP) || saved < 1.5 * spent) {
            return Optional.empty();
        }
        List<Column> keys = List.copyOf(demand.keys());
        return Optional.of(new Offer(
                new Aggregate(relation, keys, List.copyOf(keys), demand.states(), null, true), saved - spent));
    }

    /** Combines rows somewhere beneath the relation. */
    private Optional<Offer> within(Relation relation, Demand demand) {
        if (!relation.isDeterministic() || callsUsersCode(relation)) {
            return Optional.empty();
        }
        if (relation instanceof Join join) {
            return better(withinSide(join, Side.LEFT, demand), withinSide(join, Side.RIGHT, demand));
        }
        if (relation instanceof Project project) {
            return withinCopies(project.input(), project.columns(), List.of(project.expressions()), demand);
        }
        if (relation instanceof Expand expand) {
            return withinCopies(expand.input(), expand.columns(), expand.projections(), demand);
        }
        // A filter stays next to a scan or a window, which make use of it.
        if (relation instanceof Filter filter && filter.input() instanceof Join) {
            double work = FILTER_WORK * cardinality.rows(filter.input());
            return best(filter.input(), demand.alsoReading(filter.expressions(), work))
                    .map(offer -> offer.under(filter::over));
        }
        return Optional.empty();
    }

    /** A side that is padded would lack the states of its padding, which count(*) counts. */
    private Optional<Offer> withinSide(Join join, Side side, Demand demand) {
        Relation input = join.input(side);
        Set<Column> own = Set.copyOf(input.columns());
        if (join.type().keepsUnmatched(side.other())
                || (side == Side.RIGHT && !join.type().emitsPairs())
                || !demand.states().stream()
                        .allMatch(state -> own.containsAll(Expressions.columnsOfAll(state.arguments())))
                || hasBuckets(input)) {
            return Optional.empty();
        }
        Demand wider = demand.alsoReading(join.expressions(), PROBE_WORK * cardinality.rows(input));
        wider.keys().retainAll(own);
        return best(input, wider)
                .map(offer -> offer.under(early -> new Join(
                        join.type(), side.of(early, join.left()), side.of(join.right(), early), join.condition())));
    }

    /** Each copy of a row must give an aggregation the same arguments, or a NULL, which adds nothing. */
    private Optional<Offer> withinCopies(
            Relation input, List<Column> columns, List<List<Expression>> projections, Demand demand) {
        Set<Column> keys = new LinkedHashSet<>();
        Map<Column, Aggregation> states = new LinkedHashMap<>();
        List<List<Expression>> copies = new ArrayList<>();
        for (List<Expression> projection : projections) {
            Map<Column, Expression> definitions = Expressions.definitions(columns, projection);
            List<Expression> copy = new ArrayList<>();
            demand.keys().forEach(key -> copy.add(requireNonNull(definitions.get(key))));
            keys.addAll(Expressions.columnsOfAll(copy));
            for (Aggregation state : demand.states()) {
                Aggregation below = state.withArguments(argument -> Expressions.substitute(argument, definitions));
                boolean addsNothing = projections.size() > 1
                        && below.arguments().stream()
                                .anyMatch(argument -> argument instanceof Literal literal && literal.value() == null);
                if (!addsNothing
                        && !states.computeIfAbsent(state.output(), unused -> below)
                                .equals(below)) {
                    return Optional.empty();
                }
                copy.add(addsNothing ? new Literal(state.output().type(), null) : state.output());
            }
            copies.add(List.copyOf(copy));
        }
        if (states.size() < demand.states().size()) {
            return Optional.empty();
        }
        List<Column> made = Stream.concat(demand.keys().stream(), demand.stateColumns().stream())
                .toList();
        return best(input, new Demand(keys, List.copyOf(states.values()), demand.work()))
                .map(offer -> offer.under(early -> copies.size() == 1
                        ? new Project(early, made, copies.get(0))
                        : new Expand(early, made, copies)));
    }

    /** It may count on seeing every row. */
    private static boolean callsUsersCode(Relation relation) {
        return relation.expressions().stream()
                .anyMatch(each -> each.calls(Traits.Role.UNKNOWN) || each.calls(Traits.Role.REMEMBERS));
    }

    /** Combined rows could no longer be joined by their buckets. */
    private boolean hasBuckets(Relation relation) {
        return JoinOrder.readsBuckets(relation, files);
    }

    private static double workOfGrouping(Collection<? extends Expression> keys, List<Aggregation> aggregations) {
        double work = AGGREGATION_WORK * aggregations.size();
        for (Expression key : keys) {
            work += key.type().layout() == Type.Layout.LONG ? WORD_KEY_WORK : OTHER_KEY_WORK;
        }
        return work;
    }
}
