package dev.tenon.planner.rewrite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Limit;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.plan.logical.Union;
import dev.tenon.planner.condition.TermSides;
import dev.tenon.planner.estimate.Cardinality;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reorders inner, left, semi and anti joins. It takes a run of them apart into inputs and conditions, and puts it together again,
 * always making next the join with the smallest result. A cross product comes only when nothing else is left.
 */
final class JoinOrder {
    /**
     * Some inputs, joined.
     *
     * @param first the place of the earliest of them in the query, which only decides what is called left
     * @param name that of the least column, by which ties are broken whatever the order in the query
     * @param bucketed whether all of them are bucketed tables
     */
    private record Part(Relation relation, Set<Column> columns, int first, String name, boolean bucketed) {}

    /** A left, a semi or an anti join, which can be applied to any part that has the columns it {@code reads}. */
    private record Test(Join join, Relation right, Set<Column> reads) {}

    private enum Link {
        KEY,
        CONDITION,
        NONE
    }

    /** A join that could come next: of two parts, or of one part and a test. */
    private record Candidate(
            List<Part> parts, @Nullable Test test, Relation joined, Link link, double rows, String name) {}

    private final Map<Table, TableFiles> files;
    private final Cardinality cardinality;

    JoinOrder(Map<Table, TableFiles> files) {
        this.files = files;
        cardinality = new Cardinality(files);
    }

    Relation apply(Relation relation) {
        return isMovable(relation) ? new Run(relation).assemble() : relation.mapInputs(this::apply);
    }

    /** A left join that moves sees other rows, and so does a filter on its padding. One of bucketed tables is cheap where it is. */
    private boolean isMovable(Relation relation) {
        if (relation instanceof Filter filter) {
            return isLeft(filter.input()) && isHarmless(filter.condition()) && isMovable(filter.input());
        }
        return relation instanceof Join join
                && (join.type() == JoinType.INNER
                        || !join.type().emitsPairs()
                        || (isLeft(join) && isHarmless(join.condition()) && !readsBuckets(join, files)));
    }

    private static boolean isLeft(Relation relation) {
        return relation instanceof Join join && join.type() == JoinType.LEFT;
    }

    private static boolean isHarmless(Expression condition) {
        return condition.isDeterministic() && !condition.canFail();
    }

    static boolean readsBuckets(Relation relation, Map<Table, TableFiles> files) {
        return relation.parts().stream()
                .anyMatch(part -> part instanceof Scan scan
                        && requireNonNull(files.get(scan.table())).layout() != null);
    }

    private boolean isBucketed(Relation relation) {
        if (relation instanceof Filter || relation instanceof Project) {
            return isBucketed(relation.inputs().get(0));
        }
        return relation instanceof Scan scan
                && requireNonNull(files.get(scan.table())).layout() != null;
    }

    private static boolean isWithin(Set<Column> columns, Part left, Part right) {
        for (Column column : columns) {
            if (!left.columns().contains(column) && !right.columns().contains(column)) {
                return false;
            }
        }
        return true;
    }

    private static String nameOf(Relation relation) {
        return relation.columns().stream()
                .map(Column::name)
                .min(Comparator.naturalOrder())
                .orElse("");
    }

    // Parts and candidates are told apart by identity, since comparing plans would take long.
    @SuppressWarnings("ReferenceEquality")
    private final class Run {
        private final List<Part> inputs = new ArrayList<>();
        private final List<Part> parts = new ArrayList<>();
        private final List<Test> tests = new ArrayList<>();
        private final Map<Expression, Set<Column>> pending = new LinkedHashMap<>();
        private final EqualColumns equal = new EqualColumns();
        private final List<Candidate> candidates = new ArrayList<>();

        Run(Relation root) {
            takeApart(root);
        }

        private void takeApart(Relation relation) {
            if (!isMovable(relation)) {
                inputs.add(new Part(
                        apply(relation),
                        Set.copyOf(relation.columns()),
                        inputs.size(),
                        nameOf(relation),
                        isBucketed(relation)));
                return;
            }
            if (relation instanceof Filter filter) {
                takeApart(filter.input());
                require(filter.condition());
                return;
            }
            Join join = (Join) relation;
            takeApart(join.left());
            if (join.type() == JoinType.INNER) {
                takeApart(join.right());
                require(join.condition());
            } else {
                Set<Column> reads = Expressions.columns(join.condition());
                join.right().columns().forEach(reads::remove);
                tests.add(new Test(join, apply(join.right()), reads));
            }
        }

        private void require(Expression condition) {
            for (Expression term : Expressions.conjuncts(condition)) {
                pending.put(term, Expressions.columns(term));
                equal.learn(term);
            }
        }

        Relation assemble() {
            inputs.forEach(this::add);
            while (!candidates.isEmpty()) {
                make(Collections.min(
                        candidates.stream().filter(this::hasItsTurn).toList(),
                        Comparator.comparing(Candidate::link)
                                .thenComparing(this::forksBucketJoin)
                                .thenComparing(candidate -> (float) candidate.rows())
                                .thenComparing(Candidate::name)));
            }
            return Filter.of(parts.get(0).relation(), List.copyOf(pending.keySet()));
        }

        /** Left joins keep their order among themselves, since nothing is gained by another. */
        private boolean hasItsTurn(Candidate candidate) {
            Test test = candidate.test();
            return test == null
                    || !isLeft(test.join())
                    || tests.stream()
                                    .filter(each -> isLeft(each.join()))
                                    .findFirst()
                                    .orElseThrow()
                            == test;
        }

        /** A bucket join takes on one table at a time, so a second one is not begun while the first can go on. */
        private boolean forksBucketJoin(Candidate candidate) {
            return candidate.test() == null
                    && candidate.parts().stream().allMatch(part -> part.bucketed() && !isMovable(part.relation()))
                    && parts.stream().anyMatch(part -> part.bucketed() && isMovable(part.relation()));
        }

        private void add(Part part) {
            parts.forEach(
                    other -> candidates.add(other.first() < part.first() ? pair(other, part) : pair(part, other)));
            for (Test test : tests) {
                if (part.columns().containsAll(test.reads())) {
                    Join join = new Join(
                            test.join().type(),
                            part.relation(),
                            test.right(),
                            test.join().condition());
                    Relation joined = isLeft(join) ? Filter.of(join, termsWithin(Set.copyOf(join.columns()))) : join;
                    candidates.add(new Candidate(
                            List.of(part),
                            test,
                            joined,
                            Link.KEY,
                            cardinality.rows(joined),
                            part.name() + nameOf(test.right())));
                }
            }
            parts.add(part);
        }

        private List<Expression> termsWithin(Set<Column> columns) {
            return pending.keySet().stream()
                    .filter(term -> isHarmless(term) && columns.containsAll(pending.get(term)))
                    .toList();
        }

        private Candidate pair(Part left, Part right) {
            List<Expression> written = pending.entrySet().stream()
                    .filter(term -> isWithin(term.getValue(), left, right))
                    .map(Map.Entry::getKey)
                    .toList();
            List<Expression> terms = equal.completed(written, left.columns(), right.columns());
            Join join = new Join(JoinType.INNER, left.relation(), right.relation(), Expressions.and(terms));
            String name = Stream.of(left.name(), right.name()).sorted().collect(joining());
            if (terms.isEmpty()) {
                return new Candidate(
                        List.of(left, right),
                        null,
                        join,
                        Link.NONE,
                        cardinality.rows(left.relation()) * cardinality.rows(right.relation()),
                        name);
            }
            TermSides sides = new TermSides(join);
            boolean cheap = terms.stream().anyMatch(term -> sides.key(term).isPresent())
                    || join.inputs().stream().anyMatch(JoinOrder::isOneRow);
            return new Candidate(
                    List.of(left, right), null, join, cheap ? Link.KEY : Link.CONDITION, cardinality.rows(join), name);
        }

        private void make(Candidate chosen) {
            Predicate<Part> used = part -> chosen.parts().stream().anyMatch(own -> own == part);
            parts.removeIf(used);
            tests.removeIf(test -> test == chosen.test());
            candidates.removeIf(candidate -> candidate.parts().stream().anyMatch(used)
                    || (candidate.test() != null && candidate.test() == chosen.test()));
            if (chosen.test() == null || chosen.joined() instanceof Filter) {
                chosen.joined()
                        .expressions()
                        .forEach(condition -> Expressions.conjuncts(condition).forEach(pending::remove));
            }
            add(new Part(
                    chosen.joined(),
                    Set.copyOf(chosen.joined().columns()),
                    chosen.parts().get(0).first(),
                    nameOf(chosen.joined()),
                    chosen.parts().stream().allMatch(Part::bucketed)));
        }
    }

    /** Whether a relation is sure to have at most one row, as the value of a subquery does. */
    static boolean isOneRow(Relation relation) {
        return relation.byShape(new Relation.ShapeVisitor<>() {
            @Override
            public Boolean scan(Scan scan) {
                return false;
            }

            @Override
            public Boolean singleRow(SingleRow row) {
                return true;
            }

            @Override
            public Boolean shared(Shared shared) {
                return isOneRow(shared.plan().relation());
            }

            @Override
            public Boolean unary(Relation.Unary unary) {
                return (unary instanceof Aggregate aggregate && aggregate.keys().isEmpty())
                        || (unary instanceof Limit limit && limit.count() <= 1)
                        || (!unary.multipliesRows() && isOneRow(unary.input()));
            }

            @Override
            public Boolean union(Union union) {
                return false;
            }

            @Override
            public Boolean join(Join join) {
                return false;
            }
        });
    }
}
