package dev.tenon.planner.sharing;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Restatement;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SharedPlan;
import dev.tenon.plan.logical.Sort;
import dev.tenon.plan.logical.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Computes once the groups that a query makes in several places, from the same rows and by the same keys. The places may ask for
 * different aggregates. Filters have been pushed down by now, so no place gets a row that it would not have seen on its own.
 */
public final class RepeatedGroupings {
    /** Apart from those of the binder and of the other rules. */
    private static final int FIRST_COLUMN_ID = 5 << 27;

    private static final int FIRST_PLAN_ID = -(1 << 24);
    private static final String REASON = "the query makes the same groups in several places";

    /**
     * One of the places.
     *
     * @param form equal for all places that can share: its columns are numbered as they come, and it lacks the aggregations
     * @param aggregations those that were left out, in terms of the form
     */
    private record Place(Relation relation, Relation form, List<Aggregation> aggregations) {}

    private int nextColumn = FIRST_COLUMN_ID;
    private int nextPlan = FIRST_PLAN_ID;

    private RepeatedGroupings() {}

    public static Relation share(Relation root) {
        return Sharing.inEachPlan(root, new RepeatedGroupings()::shareIn);
    }

    private Relation shareIn(Relation root) {
        // Most queries end here, at little cost.
        Set<String> seen = new HashSet<>();
        Set<String> repeated = new HashSet<>();
        for (Relation part : root.parts()) {
            if (part instanceof Aggregate && !seen.add(outline(part))) {
                repeated.add(outline(part));
            }
        }
        if (repeated.isEmpty()) {
            return root;
        }
        Search search = new Search(repeated);
        search.visit(root);
        return search.replace(root);
    }

    /** The tables beneath. */
    private static String outline(Relation relation) {
        StringBuilder tables = new StringBuilder();
        for (Relation part : relation.parts()) {
            tables.append(part instanceof Scan scan ? scan.table().name() + "," : "");
        }
        return tables.toString();
    }

    private final class Search {
        private final Set<String> repeatedOutlines;
        private final Map<Relation, List<Place>> byForm = new HashMap<>();
        private final IdentityHashMap<Relation, Place> places = new IdentityHashMap<>();
        private final Map<Relation, SharedPlan> plans = new HashMap<>();

        Search(Set<String> repeatedOutlines) {
            this.repeatedOutlines = repeatedOutlines;
        }

        /** What lies within a repetition is not computed again, so it does not count. */
        void visit(Relation relation) {
            if (canBeShared(relation)) {
                Place place = placeOf(relation);
                places.put(relation, place);
                List<Place> alike = byForm.computeIfAbsent(place.form(), unused -> new ArrayList<>());
                alike.add(place);
                if (alike.size() > 1) {
                    return;
                }
            }
            relation.inputs().forEach(this::visit);
        }

        /** Stored rows have no order, and a window is better off with the filter above it. */
        private boolean canBeShared(Relation relation) {
            if (relation instanceof Window || !SharedPlan.isGroups(relation)) {
                return false;
            }
            List<Relation> parts = relation.parts();
            return parts.stream()
                            .anyMatch(part -> part instanceof Aggregate && repeatedOutlines.contains(outline(part)))
                    && parts.stream()
                            .allMatch(part -> part.isDeterministic()
                                    && !(part instanceof Sort)
                                    && (part instanceof Aggregate || !part.varies()));
        }

        Relation replace(Relation relation) {
            Place place = places.get(relation);
            List<Place> alike = place == null ? List.of() : requireNonNull(byForm.get(place.form()));
            if (place == null || alike.size() == 1) {
                return relation.mapInputs(this::replace);
            }
            List<Aggregation> all = alike.stream()
                    .flatMap(each -> each.aggregations().stream())
                    .distinct()
                    .toList();
            SharedPlan plan = plans.get(place.form());
            if (plan == null) {
                Relation first = alike.get(0).relation();
                Relation rows = withAggregations(first, all, alike).mapInputs(this::replace);
                plan = SharedPlan.share(nextPlan--, rows, REASON, false).plan();
                plans.put(place.form(), plan);
            }
            List<Column> read =
                    plan.columns().stream().map(RepeatedGroupings.this::copyOf).toList();
            int common = place.form().columns().size();
            List<Expression> own = new ArrayList<>(read.subList(0, common));
            place.aggregations().forEach(each -> own.add(read.get(common + all.indexOf(each))));
            return new Project(new Shared(plan, read), relation.columns(), List.copyOf(own));
        }
    }

    /** The first place, computing what any of them asks for. */
    private Relation withAggregations(Relation first, List<Aggregation> all, List<Place> alike) {
        if (all.isEmpty() || !(first instanceof Aggregate aggregate)) {
            return first;
        }
        Map<Column, Expression> fromForm = Expressions.definitions(
                alike.get(0).form().inputs().get(0).columns(), aggregate.input().columns());
        Map<Aggregation, Column> outputs = new HashMap<>();
        for (Place place : alike) {
            List<Aggregation> written = ((Aggregate) place.relation()).aggregations();
            for (int index = 0; index < written.size(); index++) {
                outputs.putIfAbsent(
                        place.aggregations().get(index), written.get(index).output());
            }
        }
        return aggregate.computing(all.stream()
                .map(each -> each.withArguments(argument -> Expressions.substitute(argument, fromForm))
                        .into(copyOf(requireNonNull(outputs.get(each)))))
                .toList());
    }

    private static Place placeOf(Relation relation) {
        Numbering numbering = new Numbering();
        if (relation instanceof Aggregate aggregate
                && aggregate.aggregations().stream().allMatch(Aggregation::isLight)) {
            Relation form = numbering.of(aggregate.computing(List.of()));
            return new Place(
                    relation,
                    form,
                    aggregate.aggregations().stream()
                            .map(each -> each.withArguments(numbering::expression)
                                    .into(new Column(0, "", each.output().type())))
                            .toList());
        }
        return new Place(relation, numbering.of(relation), List.of());
    }

    private Column copyOf(Column column) {
        return new Column(nextColumn++, column.name(), column.type());
    }

    /** Gives columns numbers in the order in which they are met, and no names. */
    private static final class Numbering {
        private final Map<Integer, Column> numbered = new HashMap<>();

        Relation of(Relation relation) {
            return relation.mapInputs(this::of).accept(new Restatement(this::column, this::expression));
        }

        private Column column(Column column) {
            return numbered.computeIfAbsent(column.id(), unused -> new Column(numbered.size(), "", column.type()));
        }

        Expression expression(Expression expression) {
            return expression.match(
                    this::column,
                    literal -> literal,
                    call -> call.with(
                            call.arguments().stream().map(this::expression).toList()));
        }
    }
}
