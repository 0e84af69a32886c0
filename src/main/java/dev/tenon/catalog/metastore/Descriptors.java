package dev.tenon.catalog.metastore;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Alteration;
import dev.tenon.catalog.Details;
import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.storage.format.FileFormat;
import dev.tenon.storage.format.FormatNames;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.table.ColumnSummary;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.Table;
import dev.tenon.value.ValueText;
import dev.tenon.vector.Field;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Order;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.SkewedInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.jspecify.annotations.Nullable;

/** Turns Hive's descriptions of how files are stored into Tenon's, and back. */
final class Descriptors {
    private static final String FIELD_DELIMITER = "field.delim";
    private static final String OLD_FIELD_DELIMITER = "serialization.format";

    private Descriptors() {}

    static List<Field> fields(String table, List<FieldSchema> columns) {
        return columns.stream()
                .map(column -> new Field(
                        column.getName().toLowerCase(Locale.ROOT),
                        TypeNames.parse(column.getType())
                                .orElseThrow(() -> TenonException.usage(
                                        "The column " + column.getName() + " of " + table + " has the type "
                                                + Spelling.quoted(column.getType()) + ", which is not supported."))))
                .toList();
    }

    static List<FieldSchema> columns(List<Field> fields, Map<String, String> comments) {
        return fields.stream()
                .map(field -> new FieldSchema(field.name(), field.type().toString(), comments.get(field.name())))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    static Map<String, String> comments(List<FieldSchema> columns) {
        return columns.stream()
                .filter(FieldSchema::isSetComment)
                .collect(Collectors.toMap(FieldSchema::getName, FieldSchema::getComment, (first, second) -> first));
    }

    static Storage storage(StorageDescriptor stored, List<Field> columns, Map<String, String> properties) {
        String serDe = String.valueOf(stored.getSerdeInfo().getSerializationLib());
        FileFormat format =
                Formats.of(className(serDe), className(stored.getInputFormat()), className(stored.getOutputFormat()));
        Map<String, String> all = new HashMap<>(properties);
        all.remove(Table.SERDE);
        if (!format.names().serDes().get(0).equals(serDe)) {
            all.put(Table.SERDE, serDe);
        }
        return new Storage(format.name(), columns, all);
    }

    /** A table with none must still be there to be described and dropped. */
    private static String className(@Nullable String stored) {
        return stored == null || stored.isBlank() ? "null" : stored.replace(" ", "");
    }

    static Table.@Nullable Bucketing bucketing(StorageDescriptor stored) {
        if (stored.getNumBuckets() <= 0 || stored.getBucketColsSize() == 0) {
            return null;
        }
        return new Table.Bucketing(
                stored.getBucketCols().stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .toList(),
                Objects.requireNonNullElse(stored.getSortCols(), List.<Order>of()).stream()
                        .map(order ->
                                new Table.SortColumn(order.getCol().toLowerCase(Locale.ROOT), order.getOrder() == 1))
                        .toList(),
                stored.getNumBuckets());
    }

    /** It is only a hint, so values that make no sense are passed over. */
    static Table.@Nullable Skew skew(StorageDescriptor stored, List<Field> columns) {
        SkewedInfo skewed = stored.getSkewedInfo();
        if (skewed == null || skewed.getSkewedColNamesSize() == 0 || skewed.getSkewedColValuesSize() == 0) {
            return null;
        }
        List<Field> keys = skewed.getSkewedColNames().stream()
                .flatMap(name -> columns.stream().filter(column -> column.name().equalsIgnoreCase(name)))
                .toList();
        List<List<Literal>> values = skewed.getSkewedColValues().stream()
                .filter(texts -> texts.size() == keys.size())
                .map(texts -> IntStream.range(0, keys.size())
                        .mapToObj(index -> ColumnSummary.Frequent.parse(
                                texts.get(index), keys.get(index).type(), 0))
                        .flatMap(Optional::stream)
                        .map(ColumnSummary.Frequent::value)
                        .toList())
                .filter(key -> key.size() == keys.size())
                .toList();
        return values.isEmpty()
                ? null
                : new Table.Skew(keys.stream().map(Field::name).toList(), values);
    }

    /** With no location, format or buckets, as a view has it. */
    static StorageDescriptor ofColumns(List<Field> columns, Map<String, String> comments) {
        StorageDescriptor stored = new StorageDescriptor();
        stored.setCols(columns(columns, comments));
        stored.setNumBuckets(-1);
        stored.setBucketCols(List.of());
        stored.setSortCols(List.of());
        stored.setParameters(new HashMap<>());
        stored.setSerdeInfo(new SerDeInfo(null, null, new HashMap<>()));
        stored.setSkewedInfo(new SkewedInfo(List.of(), List.of(), Map.of()));
        return stored;
    }

    static StorageDescriptor of(Table table, Details details) {
        StorageDescriptor stored = ofColumns(table.columns(), details.comments());
        stored.setLocation(table.location().isEmpty() ? null : table.location());
        setFormat(stored, table.format(), table.properties().get(Table.SERDE));
        Map<String, String> parameters = stored.getSerdeInfo().getParameters();
        parameters.putAll(table.properties());
        parameters.keySet().retainAll(details.serDeProperties());
        parameters.putIfAbsent(OLD_FIELD_DELIMITER, parameters.getOrDefault(FIELD_DELIMITER, "1"));
        Table.Bucketing bucketing = table.bucketing();
        if (bucketing != null) {
            stored.setNumBuckets(bucketing.buckets());
            stored.setBucketCols(bucketing.columns());
            stored.setSortCols(bucketing.order().stream()
                    .map(sort -> new Order(sort.name(), sort.ascending() ? 1 : 0))
                    .toList());
        }
        Table.Skew skew = table.skew();
        if (skew != null) {
            stored.getSkewedInfo().setSkewedColNames(skew.columns());
            stored.getSkewedInfo()
                    .setSkewedColValues(skew.values().stream()
                            .filter(key -> key.stream().allMatch(literal -> literal.value() != null))
                            .map(key -> key.stream()
                                    .map(literal -> ValueText.format(literal.type(), requireNonNull(literal.value())))
                                    .toList())
                            .toList());
        }
        return stored;
    }

    private static void setFormat(StorageDescriptor stored, String format, @Nullable String serDe) {
        FormatNames names = Formats.named(format).names();
        stored.setInputFormat(names.inputFormat());
        // Hive's own class comes first in the alphabet, before any older names for it.
        stored.setOutputFormat(Collections.min(names.outputFormats()));
        stored.getSerdeInfo()
                .setSerializationLib(
                        Objects.requireNonNullElse(serDe, names.serDes().get(0)));
    }

    /** Changes a table's or a partition's entry. */
    static void alter(String table, StorageDescriptor stored, Map<String, String> parameters, Alteration alteration) {
        SerDeInfo serDe = stored.getSerdeInfo();
        Statistics.touch(parameters);
        if (alteration instanceof Alteration.Columns change) {
            List<Field> before = fields(table, stored.getCols());
            stored.setCols(
                    columns(change.change().apply(before), change.commentsAfter(before, comments(stored.getCols()))));
        } else if (alteration instanceof Alteration.Properties change && change.ofSerDe()) {
            serDe.setParameters(change.applyTo(serDe.getParameters()));
        } else if (alteration instanceof Alteration.Properties change) {
            parameters.keySet().removeAll(change.unset());
            parameters.putAll(change.set());
        } else if (alteration instanceof Alteration.Format change) {
            setFormat(stored, change.format(), change.serDe());
            serDe.getParameters().putAll(change.properties());
        } else {
            stored.setLocation(((Alteration.Location) alteration).location());
            Statistics.forget(parameters);
        }
    }

    /** What DESCRIBE FORMATTED says of a table or a partition, besides what a query needs. */
    static Details details(
            StorageDescriptor stored,
            List<FieldSchema> more,
            Map<String, String> parameters,
            int created,
            @Nullable String owner) {
        Map<String, String> facts = new HashMap<>();
        facts.put("Owner", owner);
        facts.put(
                "CreateTime",
                DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss zzz yyyy", Locale.US)
                        .format(Instant.ofEpochSecond(created).atZone(ZoneId.systemDefault())));
        facts.put("SerDe Library", stored.getSerdeInfo().getSerializationLib());
        facts.put("InputFormat", stored.getInputFormat());
        facts.put("OutputFormat", stored.getOutputFormat());
        facts.values().removeIf(Objects::isNull);
        Map<String, String> bookkeeping = new HashMap<>(parameters);
        bookkeeping.keySet().removeIf(name -> !Statistics.isBookkeeping(name));
        return new Details(
                comments(Stream.concat(stored.getCols().stream(), more.stream()).toList()),
                Set.copyOf(stored.getSerdeInfo().getParameters().keySet()),
                facts,
                bookkeeping);
    }

    /** Other programs leave out parts that Hive always has. */
    static StorageDescriptor whole(@Nullable StorageDescriptor given) {
        StorageDescriptor stored = given == null ? ofColumns(List.of(), Map.of()) : given;
        stored.setCols(Objects.requireNonNullElse(stored.getCols(), List.of()));
        stored.setSerdeInfo(Objects.requireNonNullElseGet(stored.getSerdeInfo(), SerDeInfo::new));
        stored.getSerdeInfo()
                .setParameters(
                        Objects.requireNonNullElseGet(stored.getSerdeInfo().getParameters(), HashMap::new));
        return stored;
    }
}
