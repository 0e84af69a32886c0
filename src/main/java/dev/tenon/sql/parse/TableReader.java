package dev.tenon.sql.parse;

import dev.tenon.catalog.Details;
import dev.tenon.common.Spelling;
import dev.tenon.sql.grammar.HiveQlParser.BucketingContext;
import dev.tenon.sql.grammar.HiveQlParser.ColumnContext;
import dev.tenon.sql.grammar.HiveQlParser.ColumnsContext;
import dev.tenon.sql.grammar.HiveQlParser.CreateTableContext;
import dev.tenon.sql.grammar.HiveQlParser.SkewContext;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.StorageFormat;
import dev.tenon.storage.format.BridgedFormat;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.Transactions;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the definition in a CREATE TABLE, and checks that it agrees with itself. */
record TableReader(Tokens tokens, CreateTableContext node, String location) {
    Table listed() {
        if (node.names() != null) {
            throw tokens.at(node.names()).error("Give each partition column a type.");
        }
        Set<String> names = new HashSet<>();
        return read(
                node.stored == null ? List.of() : fields(node.stored, names, false),
                node.partitions == null ? List.of() : fields(node.partitions, names, true));
    }

    /** Whether its format may know the columns, so that it need not list them. */
    boolean isBridged() {
        return Formats.named(new FormatReader(tokens)
                        .read(node.rowFormat(), node.fileFormat())
                        .format())
                instanceof BridgedFormat;
    }

    /** For a query with these columns, among which are the partition columns. */
    Table forResult(List<Field> result) {
        if (node.partitions != null) {
            throw tokens.at(node.partitions)
                    .error("Name the partition columns without types: they are columns of the query.");
        }
        Set<String> names = new HashSet<>();
        for (Field column : result) {
            if (column.type().holds(Type.Kind.INTERVAL)) {
                throw tokens.at(node.query())
                        .error("The column " + column.name()
                                + " has an interval, which no table can hold. CAST it to STRING.");
            }
            if (!names.add(column.name()) || column.type().equals(Type.VOID)) {
                throw tokens.at(node.query())
                        .error("The column " + column.name()
                                + (column.type().equals(Type.VOID)
                                        ? " has no type. CAST its NULL."
                                        : " occurs twice. Give one an alias."));
            }
        }
        List<Field> partitions = tokens.names(node.names()).stream()
                .map(name -> find(name, result))
                .distinct()
                .toList();
        if (partitions.size() == result.size()
                || partitions.stream().anyMatch(column -> column.type().isNested())) {
            throw tokens.at(node.names())
                    .error("Partition columns need primitive types, and the table needs a column besides them.");
        }
        return read(
                result.stream().filter(column -> !partitions.contains(column)).toList(), partitions);
    }

    Table like(Table model) {
        if (node.PARTITIONED() != null || node.bucketing() != null || node.skew() != null) {
            throw tokens.at(node)
                    .error("With LIKE, partitions and buckets are those of the other table. Leave them out.");
        }
        Table own = read(model.columns(), model.partitionColumns());
        Map<String, String> properties = new HashMap<>(model.properties());
        properties
                .keySet()
                .removeAll(Set.of(
                        Table.EXTERNAL,
                        "transactional",
                        "transactional_properties",
                        "TRANSLATED_TO_EXTERNAL",
                        "external.table.purge",
                        "auto.purge",
                        "skip.trash",
                        "immutable"));
        if (node.fileFormat() != null && !own.format().equals(model.format())) {
            properties.remove(Table.SERDE);
        }
        properties.putAll(own.properties());
        return new Table(
                own.name(),
                location,
                node.fileFormat() == null ? model.format() : own.format(),
                model.columns(),
                model.partitionColumns(),
                properties,
                model.bucketing(),
                model.skew());
    }

    private Table read(List<Field> columns, List<Field> partitions) {
        FormatReader formats = new FormatReader(tokens);
        StorageFormat format = formats.read(node.rowFormat(), node.fileFormat());
        Map<String, String> properties = new HashMap<>(format.properties());
        properties.putAll(formats.properties(node.properties()));
        if (node.comment() != null) {
            properties.put("comment", tokens.string(node.comment().string()));
        }
        if (node.EXTERNAL() != null) {
            properties.put(Table.EXTERNAL, "TRUE");
        }
        String name = formatIsUnsaid()
                ? Formats.forNewTable(node.EXTERNAL() != null, tokens.settings())
                        .name()
                : format.format();
        Table.Bucketing bucketing = node.bucketing() == null ? null : bucketing(node.bucketing(), columns);
        if (node.TRANSACTIONAL() != null
                && properties.putIfAbsent(Transactions.TRANSACTIONAL, "true") == null
                && !Transactions.canBeFull(name, bucketing)) {
            properties.putIfAbsent(Transactions.KIND, Transactions.INSERT_ONLY);
        }
        return new Table(
                tokens.tableName(node.tableName(0)).toString(),
                location,
                name,
                columns,
                partitions,
                properties,
                bucketing,
                node.skew() == null ? null : skew(node.skew(), columns));
    }

    Details details() {
        Map<String, String> comments = new HashMap<>();
        Stream.of(node.stored, node.partitions)
                .filter(Objects::nonNull)
                .forEach(list -> comments.putAll(comments(tokens, list.column())));
        return new Details(
                comments,
                new FormatReader(tokens)
                        .read(node.rowFormat(), node.fileFormat())
                        .properties()
                        .keySet());
    }

    static Map<String, String> comments(Tokens tokens, List<ColumnContext> columns) {
        return columns.stream()
                .filter(column -> column.comment() != null)
                .collect(Collectors.toMap(
                        column -> tokens.name(column.identifier()).text(),
                        column -> tokens.string(column.comment().string()),
                        (first, second) -> first));
    }

    private boolean formatIsUnsaid() {
        return node.fileFormat() == null
                && (node.rowFormat() == null || node.rowFormat().SERDE() == null);
    }

    private List<Field> fields(ColumnsContext list, Set<String> taken, boolean partition) {
        List<Field> fields = new ArrayList<>();
        for (ColumnContext column : list.column()) {
            Name name = tokens.name(column.identifier());
            Type type = new TypeReader(tokens).read(column.type());
            if (!taken.add(name.text())) {
                throw name.position()
                        .error("The column " + name.text() + " is defined twice."
                                + (partition ? " List a partition column only under PARTITIONED BY." : " Rename one."));
            }
            if (partition && type.isNested()) {
                throw name.position().error("A partition column needs a primitive type, not " + type + ".");
            }
            fields.add(new Field(name.text(), type));
        }
        return fields;
    }

    private Table.Bucketing bucketing(BucketingContext clause, List<Field> columns) {
        return new Table.Bucketing(
                tokens.names(clause.names()).stream()
                        .map(name -> find(name, columns).name())
                        .toList(),
                clause.sortColumn().stream()
                        .map(sort -> new Table.SortColumn(
                                find(tokens.name(sort.identifier()), columns).name(), sort.DESC() == null))
                        .toList(),
                (int) tokens.integer(clause.INTEGER().getSymbol(), "The number of buckets", 1, Integer.MAX_VALUE));
    }

    private Table.Skew skew(SkewContext clause, List<Field> columns) {
        List<Field> keys = tokens.names(clause.names()).stream()
                .map(name -> find(name, columns))
                .toList();
        List<Type> types = keys.stream().map(Field::type).toList();
        return new Table.Skew(
                keys.stream().map(Field::name).toList(),
                tokens.tuples(clause.tuples()).stream()
                        .map(tuple -> tuple.as(types))
                        .toList());
    }

    static Field find(Name name, List<Field> columns) {
        return columns.stream()
                .filter(column -> column.name().equals(name.text()))
                .findFirst()
                .orElseThrow(() -> name.position()
                        .error("The table stores no column " + name.text() + "."
                                + Spelling.suggestion(
                                        name.text(),
                                        columns.stream().map(Field::name).toList())));
    }
}
