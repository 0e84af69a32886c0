package dev.tenon.session.write;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Constraints;
import dev.tenon.catalog.View;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.function.Functions;
import dev.tenon.plan.logical.Forbid;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Insertion;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.parse.Parser;
import dev.tenon.sql.parse.TableText;
import dev.tenon.sql.syntax.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes an insert obey the constraints of its table. */
record Enforcement(TableWrite write, Constraints constraints, Namespace namespace) {
    /** The {@code listed} columns are those that the statement names, if it names any. */
    Insertion apply(Insertion insertion, List<Name> listed) {
        Query query = insertion.query();
        Project rows = withDefaults(
                (Project) query.root(), listed.stream().map(Name::text).toList());
        Map<String, Expression> row = new HashMap<>();
        rows.columns().forEach(column -> row.put(column.name(), column));
        for (int index = 0; index < insertion.staticValues().size(); index++) {
            row.put(
                    write.table().partitionColumns().get(index).name(),
                    insertion.staticValues().get(index));
        }
        Relation root = rows;
        for (String column : constraints.required()) {
            root = new Forbid(
                    root,
                    bind(TableText.quote(column) + " IS NULL", column + " NOT NULL", row),
                    "The column " + column + " of " + write.name()
                            + " is NOT NULL, but a row has NULL for it. Give it a value, or leave that row out.");
        }
        for (String check : constraints.checks()) {
            root = new Forbid(
                    root,
                    bind("NOT (" + check + ")", "CHECK (" + check + ")", row),
                    "A row for " + write.name() + " breaks its CHECK (" + check
                            + "). Correct that row, or leave it out.");
        }
        return new Insertion(insertion.table(), insertion.staticValues(), query.withRoot(root));
    }

    private Project withDefaults(Project rows, List<String> listed) {
        List<Expression> values = new ArrayList<>(rows.expressions());
        for (int index = 0; !listed.isEmpty() && index < values.size(); index++) {
            Column column = rows.columns().get(index);
            String value = constraints.defaults().get(column.name());
            if (value != null && !listed.contains(column.name())) {
                values.set(index, Functions.cast(bind(value, "DEFAULT " + value, Map.of()), column.type()));
            }
        }
        return new Project(rows.input(), rows.columns(), values);
    }

    /** Binds it as the one column of a query of the table, and then puts the {@code row} in the place of the table's. */
    private Expression bind(String sql, String constraint, Map<String, Expression> row) {
        String database = write.name().database();
        String text = "SELECT " + sql + " FROM " + TableText.quote(database) + "."
                + TableText.quote(write.name().name());
        Query query;
        try {
            query = Binder.bind(
                    Parser.parse(write.name(), new View(database, List.of(), text))
                            .query(),
                    namespace,
                    write.settings());
        } catch (TenonException failure) {
            throw failure.category() == TenonException.Category.USAGE ? refusal(constraint) : failure;
        }
        if (!(query.root() instanceof Project project && project.input() instanceof Scan scan)) {
            throw refusal(constraint);
        }
        Expression value = requireNonNull(Expressions.definitions(project.columns(), project.expressions())
                .get(query.output().get(0)));
        Map<Column, Expression> columns = new HashMap<>();
        for (int index = 0; index < scan.columns().size(); index++) {
            Expression given = row.get(
                    scan.table().allColumns().get(scan.positions().get(index)).name());
            if (given != null) {
                columns.put(scan.columns().get(index), given);
            }
        }
        if (!columns.keySet().containsAll(Expressions.columns(value))) {
            throw refusal(constraint);
        }
        return Expressions.substitute(value, columns);
    }

    private TenonException refusal(String constraint) {
        return TenonException.usage("Table " + write.name() + " has the constraint " + constraint
                + ", which is not supported. Leave this insert to Hive.");
    }
}
