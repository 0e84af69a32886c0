package dev.tenon.sql.bind;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Query;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.Term;
import dev.tenon.sql.syntax.Tuple;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A query shaped for a table: its columns are the table's, in the table's types, and then the dynamic partition columns.
 *
 * @param staticValues those of the first partition columns
 */
public record Insertion(Table table, List<Literal> staticValues, Query query) {
    /** Above the identifiers that the binder gives out. */
    private static final int FIRST_COLUMN = 1 << 30;

    public static Insertion bind(Statement.InsertTable insert, Table table, Query query, Settings settings) {
        List<Literal> staticValues = staticValues(insert, table);
        Position position = insert.name().position();
        List<Field> dynamic = table.partitionColumns()
                .subList(staticValues.size(), table.partitionColumns().size());
        if (!dynamic.isEmpty() && !settings.get(Settings.DYNAMIC_PARTITIONS)) {
            throw position.error("The partition column " + dynamic.get(0).name() + " has no value, and "
                    + Settings.DYNAMIC_PARTITIONS.name() + " is false. Give it one.");
        }
        if (!dynamic.isEmpty()
                && staticValues.isEmpty()
                && settings.get(Settings.DYNAMIC_PARTITION_MODE) == Settings.Strictness.STRICT) {
            throw position.error("No partition column has a value, and " + Settings.DYNAMIC_PARTITION_MODE.name()
                    + " is strict. Give the first one a value.");
        }
        if (insert.ifNotExists() && (staticValues.isEmpty() || !dynamic.isEmpty())) {
            throw position.error("IF NOT EXISTS needs a value for every partition column.");
        }
        List<String> writable = Stream.concat(table.columns().stream(), dynamic.stream())
                .map(Field::name)
                .toList();
        List<String> filled = insert.columns().isEmpty() ? writable : listed(insert.columns(), writable);
        if (filled.size() != query.output().size()) {
            throw position.error("The query has " + Units.count(query.output().size(), "column") + ", but "
                    + table.name() + " takes " + filled.size() + ": " + String.join(", ", filled) + ".");
        }
        return position.blame(() -> shape(table, staticValues, query, filled));
    }

    /** Gives each of an insert's VALUES its column's type at once. A type common to all rows could change some on the way. */
    public static Select withTypedValues(Statement.InsertTable insert, Table table) {
        Select query = insert.query();
        if (!(query.body() instanceof Select.Values values)) {
            return query;
        }
        Map<String, Type> types = new LinkedHashMap<>();
        table.allColumns().forEach(column -> types.put(column.name(), column.type()));
        insert.partition().stream()
                .filter(entry -> entry.value() != null)
                .forEach(entry -> types.remove(entry.column().text()));
        List<String> filled = insert.columns().isEmpty()
                ? List.copyOf(types.keySet())
                : listed(insert.columns(), List.copyOf(types.keySet()));
        List<Select.Row> rows = new ArrayList<>();
        for (Select.Row row : values.rows()) {
            List<Term> terms = new ArrayList<>(row.terms());
            for (int index = 0; terms.size() == filled.size() && index < terms.size(); index++) {
                terms.set(
                        index,
                        new Term.Cast(
                                terms.get(index).position(),
                                terms.get(index),
                                requireNonNull(types.get(filled.get(index)))));
            }
            rows.add(new Select.Row(row.position(), terms));
        }
        return new Select(query.position(), query.with(), new Select.Values(rows), query.arrangement());
    }

    /** For a table that was defined from the query. */
    public static Insertion byName(Table table, Query query) {
        return shape(table, List.of(), query, query.names());
    }

    private static List<Literal> staticValues(Statement.InsertTable insert, Table table) {
        List<String> names = table.partitionColumns().stream().map(Field::name).toList();
        List<String> given = listed(
                insert.partition().stream()
                        .map(Statement.PartitionValue::column)
                        .toList(),
                names);
        List<Literal> values = new ArrayList<>();
        for (int index = 0; index < names.size(); index++) {
            Statement.PartitionValue entry =
                    given.contains(names.get(index)) ? insert.partition().get(given.indexOf(names.get(index))) : null;
            if (entry == null || entry.value() == null) {
                continue;
            }
            if (values.size() < index) {
                throw entry.column()
                        .position()
                        .error("The partition column " + names.get(values.size())
                                + " comes first, so it needs a value too.");
            }
            values.addAll(new Tuple(entry.column().position(), List.of(entry.value()))
                    .as(List.of(table.partitionColumns().get(index).type())));
        }
        return values;
    }

    private static List<String> listed(List<Name> names, List<String> known) {
        Set<String> seen = new LinkedHashSet<>();
        for (Name name : names) {
            if (!known.contains(name.text())) {
                throw name.position()
                        .error("The table has no column " + name.text() + " that can be listed here."
                                + Spelling.suggestion(name.text(), known));
            }
            if (!seen.add(name.text())) {
                throw name.position().error("The column " + name.text() + " is listed twice.");
            }
        }
        return List.copyOf(seen);
    }

    private static Insertion shape(Table table, List<Literal> staticValues, Query query, List<String> filled) {
        List<Field> fields = Stream.concat(
                        table.columns().stream(),
                        table.partitionColumns().stream().skip(staticValues.size()))
                .toList();
        Map<Column, Expression> projection = new LinkedHashMap<>();
        for (Field field : fields) {
            Expression value =
                    filled.contains(field.name()) ? query.output().get(filled.indexOf(field.name())) : Literal.NULL;
            if (!Casts.isPossible(value.type(), field.type())) {
                throw TenonException.usage("The column " + field.name() + " is a " + field.type() + ", and cannot take "
                        + Expressions.toSql(value) + ", a " + value.type() + ". Columns are filled by position.");
            }
            projection.put(
                    new Column(FIRST_COLUMN + projection.size(), field.name(), field.type()),
                    Functions.cast(value, field.type()));
        }
        return new Insertion(
                table,
                staticValues,
                query.selecting(
                        Project.of(query.root(), projection),
                        List.copyOf(projection.keySet()),
                        fields.stream().map(Field::name).toList()));
    }
}
