package dev.tenon.session.ddl;

import static java.util.stream.Collectors.joining;

import dev.tenon.catalog.PartitionList;
import dev.tenon.catalog.PartitionNames;
import dev.tenon.common.Settings;
import dev.tenon.common.Spelling;
import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.sql.parse.TableText;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.sql.syntax.Tuple;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads the PARTITION clauses of statements about one table, which is under the statement's settings. */
public record PartitionSpecs(TableName name, Table table, Settings settings) {
    void requirePartitions() {
        if (table.partitionColumns().isEmpty()) {
            throw name.position().error("The table " + name + " is not partitioned.");
        }
    }

    private int placeOf(Name column) {
        requirePartitions();
        List<String> names = table.partitionColumns().stream().map(Field::name).toList();
        if (!names.contains(column.text())) {
            throw column.position()
                    .error("The table is not partitioned by " + column.text() + "."
                            + Spelling.suggestion(column.text(), names));
        }
        return names.indexOf(column.text());
    }

    private Literal valueOf(Name column, Literal given) {
        Field field = table.partitionColumns().get(placeOf(column));
        return field.nullName().equals(given.value())
                ? new Literal(field.type(), null)
                : new Tuple(column.position(), List.of(given))
                        .as(List.of(field.type()))
                        .get(0);
    }

    /** The values of the one partition that a clause must name. None if the table has no partitions. */
    List<Literal> values(List<Statement.PartitionValue> clause) {
        Map<Integer, Literal> values = new TreeMap<>();
        for (Statement.PartitionValue entry : clause) {
            if (entry.value() != null
                    && values.put(placeOf(entry.column()), valueOf(entry.column(), entry.value())) != null) {
                throw entry.column()
                        .position()
                        .error("The column " + entry.column().text() + " is listed twice.");
            }
        }
        if (values.size() < table.partitionColumns().size()) {
            throw name.position()
                    .error("This needs one partition of " + name + ". Give a PARTITION with a value for each of: "
                            + table.partitionColumns().stream().map(Field::name).collect(joining(", ")) + ".");
        }
        return List.copyOf(values.values());
    }

    /** For all the partitions that have the values which a clause gives. */
    public Expression filter(List<Statement.PartitionValue> clause) {
        clause.forEach(entry -> placeOf(entry.column()));
        return within(clause.stream()
                .flatMap(entry -> Stream.ofNullable(entry.value())
                        .map(value -> new Statement.PartitionBound(entry.column(), Call.EQUAL, value)))
                .toList());
    }

    /** The same, as SQL. */
    public String condition(List<Statement.PartitionValue> clause) {
        StringBuilder text = new StringBuilder("true");
        for (Statement.PartitionValue entry : clause) {
            if (entry.value() != null) {
                Literal value = valueOf(entry.column(), entry.value());
                text.append(" AND ")
                        .append(TableText.quote(entry.column().text()))
                        .append(
                                value.value() == null
                                        ? " IS NULL"
                                        : " = CAST(" + TableText.literal(value) + " AS " + value.type() + ")");
            }
        }
        return text.toString();
    }

    Expression within(List<Statement.PartitionBound> bounds) {
        return Expressions.and(bounds.stream().map(this::term).toList());
    }

    private Expression term(Statement.PartitionBound bound) {
        Column column = table.filterColumn(table.columns().size() + placeOf(bound.column()));
        Literal value = valueOf(bound.column(), bound.value());
        if (value.value() == null && Set.of(Call.EQUAL, "<>").contains(bound.operator())) {
            return Functions.call(
                    bound.operator().equals(Call.EQUAL) ? Call.IS_NULL : Call.IS_NOT_NULL, List.of(column), settings);
        }
        return Functions.call(bound.operator(), List.of(column, value), settings);
    }

    /** The names of those that a clause selects. It is a mistake if it gives values that none has. */
    public List<String> existing(PartitionList list, List<Statement.PartitionValue> clause) {
        List<String> names = PartitionNames.matching(table, list.names(), filter(clause));
        if (names.isEmpty() && clause.stream().anyMatch(entry -> entry.value() != null)) {
            throw clause.get(0)
                    .column()
                    .position()
                    .error("The table " + name + " has no such partition. SHOW PARTITIONS lists them.");
        }
        return names;
    }
}
