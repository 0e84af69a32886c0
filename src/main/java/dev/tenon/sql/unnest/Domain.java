package dev.tenon.sql.unnest;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Forbid;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SharedPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The distinct values that the outer rows have in the columns that a subquery reads. Joined to these, the subquery is computed for
 * all of them at once. Nothing is made of it until it is first read, which a subquery with equalities alone never does.
 */
final class Domain {
    private final Unnester unnester;
    private final List<Column> parameters;
    private Relation outerRows;
    private @Nullable Shared values;

    Domain(Unnester unnester, Relation outerRows, List<Column> parameters) {
        this.unnester = unnester;
        this.outerRows = outerRows;
        this.parameters = parameters;
    }

    /** The outer columns. */
    List<Column> parameters() {
        return parameters;
    }

    /** What the subquery must be joined back to, so that no row has values that the domain lacks. */
    Relation outerRows() {
        return outerRows;
    }

    boolean isRead() {
        return values != null;
    }

    /** Another reader, with a column of its own for each parameter. */
    Relation read() {
        List<Column> columns = parameters.stream().map(unnester::columnLike).toList();
        if (values != null) {
            return new Shared(values.plan(), columns);
        }
        outerRows = withValuesTaken(outerRows, columns);
        return requireNonNull(values);
    }

    /** The values of other subqueries need not be computed, or stored, for a domain that does not read them. */
    private Relation withValuesTaken(Relation rows, List<Column> columns) {
        if (unnester.isAddition(rows) && rows.inputs().get(0).columns().containsAll(parameters)) {
            Relation below = withValuesTaken(rows.inputs().get(0), columns);
            return unnester.asAddition(
                    rows instanceof Join join
                            ? new Join(join.type(), below, join.right(), join.condition())
                            : ((Forbid) rows).over(below));
        }
        Relation source = SharedPlan.reasonForOuterRows(rows)
                .<Relation>map(reason -> unnester.identifiers().share(rows, reason))
                .orElse(rows);
        values = unnester.identifiers()
                .share(
                        Aggregate.of(source, Expressions.definitions(columns, parameters), List.of()),
                        "several parts of a subquery read these values of the query around it");
        return source;
    }
}
