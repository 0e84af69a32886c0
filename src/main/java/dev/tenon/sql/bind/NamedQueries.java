package dev.tenon.sql.bind;

import dev.tenon.expression.Column;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SharedPlan;
import dev.tenon.sql.script.Limits;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Select;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The uses of WITHs and views in one statement. A query that is worth storing is bound once, and each use reads that plan. Any
 * other is bound afresh for each use.
 */
final class NamedQueries {
    /** A query with more copied tables and SELECTs than this is stored, or each level of WITHs could double the plan. */
    private static final int MOST_COPIED = 8;

    /**
     * What the first use of a query found out.
     *
     * @param reader absent if each use gets a copy
     * @param columns for later uses to take after. What the first use goes on to do with its own does not show in these
     * @param hidden if the query's meaning depends on which names are hidden from it, those that were
     * @param unfolded the tables and SELECTs that it would have if nothing were shared
     */
    private record Known(
            @Nullable Shared reader,
            List<Column> columns,
            Scope scope,
            @Nullable List<String> hidden,
            long unfolded) {}

    private final TermBinder terms;
    private final IdentityHashMap<Select.Named, List<Known>> known = new IdentityHashMap<>();
    private int plans;
    private int relations;
    private int copied;
    private int openCopies;
    private int hiddenNamesMet;
    private long unfolded;

    NamedQueries(TermBinder terms) {
        this.terms = terms;
    }

    /** {@code binding} binds the definition's query, under the {@code visible} names. */
    Binder.Bound use(Select.Named definition, Definitions visible, Position position, Supplier<Binder.Bound> binding) {
        List<Known> meanings = known.computeIfAbsent(definition, unused -> new ArrayList<>());
        Known earlier = meanings.stream()
                .filter(meaning -> meaning.hidden() == null || meaning.hidden().equals(visible.allHidden()))
                .findFirst()
                .orElse(null);
        if (earlier == null) {
            return first(meanings, visible, binding);
        }
        if (earlier.reader() != null) {
            hiddenNamesMet += earlier.hidden() == null ? 0 : 1;
            count(position, earlier.unfolded());
            return another(earlier.reader(), earlier);
        }
        openCopies++;
        Binder.Bound copy = binding.get();
        openCopies--;
        return copy;
    }

    private Binder.Bound first(List<Known> meanings, Definitions visible, Supplier<Binder.Bound> binding) {
        int copiedBefore = copied;
        int hiddenBefore = hiddenNamesMet;
        long unfoldedBefore = unfolded;
        Binder.Bound bound = binding.get();
        Shared reader = SharedPlan.reasonForNamed(bound.relation())
                .or(() -> Optional.of("it repeats other queries, and each use would repeat them all")
                        .filter(unused -> copied - copiedBefore > MOST_COPIED))
                .map(reason -> SharedPlan.share(plans++, bound.relation(), reason, true))
                .orElse(null);
        meanings.add(new Known(
                reader,
                reader == null
                        ? List.of()
                        : reader.columns().stream().map(terms::newColumnLike).toList(),
                bound.scope(),
                hiddenNamesMet == hiddenBefore ? null : visible.allHidden(),
                unfolded - unfoldedBefore));
        return reader == null ? bound : new Binder.Bound(reader, bound.scope());
    }

    private Binder.Bound another(Shared first, Known earlier) {
        List<Column> columns =
                earlier.columns().stream().map(terms::newColumnLike).toList();
        List<Scope.Entry> entries = earlier.scope().entries().stream()
                .map(entry -> new Scope.Entry(
                        null, entry.name(), columns.get(first.columns().indexOf(entry.column())), false))
                .toList();
        return new Binder.Bound(new Shared(first.plan(), columns), new Scope(entries, null));
    }

    /** Notes that a name meant something else than it does outside, since WITHs use one another in a circle. */
    void metHiddenName() {
        hiddenNamesMet++;
    }

    /** The first reader of a plan that has no name. */
    Shared share(Relation relation, String reason) {
        return SharedPlan.share(plans++, relation, reason, false);
    }

    /** Counts a table or a SELECT. */
    void count(Position position) {
        count(position, 1);
    }

    private void count(Position position, long standsFor) {
        copied += openCopies > 0 ? 1 : 0;
        unfolded += standsFor;
        if (++relations > Limits.RELATIONS) {
            throw position.error("This query is past the limit of " + Limits.RELATIONS
                    + " tables and SELECTs, counting each use of a WITH. Divide it into several statements.");
        }
        if (unfolded > Limits.UNFOLDED_RELATIONS) {
            throw position.error(Limits.passed(
                    "Written out in full, this query",
                    Limits.UNFOLDED_RELATIONS,
                    "table",
                    "Divide it into several statements."));
        }
    }
}
