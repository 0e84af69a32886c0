package dev.tenon.catalog.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tenon.catalog.Details;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.View;
import dev.tenon.catalog.metastore.client.Call;
import dev.tenon.catalog.metastore.client.Calls;
import dev.tenon.catalog.metastore.client.Connection;
import dev.tenon.common.TenonException;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFormats;
import dev.tenon.storage.table.Transactions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.CreateTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;

/** What the metastore has under the name of a table or a view. */
record TableEntry(org.apache.hadoop.hive.metastore.api.Table struct) {
    static final String VIEW = "VIRTUAL_VIEW";
    static final String EXTERNAL = "EXTERNAL_TABLE";
    static final String MANAGED = "MANAGED_TABLE";
    static final String BUCKETING_VERSION = "bucketing_version";

    private static final String SPARK_SOURCE = "spark.sql.sources.provider";

    TableEntry {
        struct.setSd(Descriptors.whole(struct.getSd()));
        struct.setParameters(Objects.requireNonNullElseGet(struct.getParameters(), HashMap::new));
        struct.setPartitionKeys(Objects.requireNonNullElse(struct.getPartitionKeys(), List.of()));
    }

    /** It is sent without processor capabilities, with which a server may hide a table's buckets. */
    static Optional<TableEntry> fetch(Connection connection, QualifiedName name) {
        GetTableRequest request = new GetTableRequest(name.database(), name.name());
        request.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
        return connection.find(Calls.GET_TABLE, request).map(result -> new TableEntry(result.getTable()));
    }

    static TableEntry of(QualifiedName name, Table table, Details details, String owner) {
        Map<String, String> parameters = new HashMap<>(table.properties());
        parameters.keySet().removeIf(key -> details.serDeProperties().contains(key) || key.equals(Table.SERDE));
        TableEntry entry =
                blank(name, table.isExternal() ? EXTERNAL : MANAGED, Descriptors.of(table, details), parameters, owner);
        entry.struct.setPartitionKeys(Descriptors.columns(table.partitionColumns(), details.comments()));
        entry.agreeOnKind();
        return entry;
    }

    static TableEntry of(QualifiedName name, View view, View.Expansion expansion, String owner) {
        TableEntry entry = blank(
                name,
                VIEW,
                Descriptors.ofColumns(expansion.columns(), expansion.details().comments()),
                new HashMap<>(expansion.properties()),
                owner);
        entry.struct.getSd().setInputFormat("org.apache.hadoop.mapred.TextInputFormat");
        entry.struct.getSd().setOutputFormat("org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat");
        entry.struct.setViewOriginalText(view.query());
        entry.struct.setViewExpandedText(expansion.query());
        return entry;
    }

    private static TableEntry blank(
            QualifiedName name, String kind, StorageDescriptor stored, Map<String, String> parameters, String owner) {
        return new TableEntry(new org.apache.hadoop.hive.metastore.api.Table(
                name.name(), name.database(), owner, 0, 0, 0, stored, List.of(), parameters, null, null, kind));
    }

    /** A server takes a table for managed, and so deletes its files, unless both its kind and its property say otherwise. */
    void agreeOnKind() {
        if (Set.of(EXTERNAL, MANAGED).contains(struct.getTableType())
                && parameters().containsKey(Table.EXTERNAL)) {
            boolean external = Boolean.parseBoolean(parameters().get(Table.EXTERNAL));
            struct.setTableType(external ? EXTERNAL : MANAGED);
            parameters().put(Table.EXTERNAL, external ? "TRUE" : "FALSE");
        }
    }

    QualifiedName name() {
        return new QualifiedName(struct.getDbName(), struct.getTableName());
    }

    TableEntry copy() {
        return new TableEntry(struct.deepCopy());
    }

    Map<String, String> parameters() {
        return struct.getParameters();
    }

    String location() {
        return Objects.requireNonNullElse(struct.getSd().getLocation(), "");
    }

    boolean isView() {
        return VIEW.equals(struct.getTableType());
    }

    boolean isExternal() {
        return EXTERNAL.equals(struct.getTableType());
    }

    boolean isTransactional() {
        return Boolean.parseBoolean(parameters().get(Transactions.TRANSACTIONAL));
    }

    /** Hive 4 creates a transactional table only for a program that says it can write one. */
    CreateTableRequest creation() {
        CreateTableRequest request = new CreateTableRequest(struct);
        if (isTransactional()) {
            request.setProcessorCapabilities(List.of("HIVEFULLACIDWRITE", "HIVEMANAGEDINSERTWRITE"));
            request.setProcessorIdentifier(MetastoreLocks.AGENT);
        }
        return request;
    }

    void create(Connection connection) {
        if (!isTransactional()
                || Connection.unless(
                                Call.Fault.UNKNOWN_METHOD, () -> connection.tell(Calls.CREATE_TABLE_REQ, creation()))
                        .isEmpty()) {
            connection.tell(Calls.CREATE_TABLE, struct);
        }
    }

    /** Under the name that it has, and with the figures that it has. */
    void store(Connection connection) {
        connection.tell(Calls.ALTER_TABLE, struct.getDbName(), struct.getTableName(), struct, Statistics.leftAlone());
    }

    /** Whether files that were written for one fit the other. */
    boolean storesLike(TableEntry other) {
        return struct.getCreateTime() == other.struct.getCreateTime()
                && isTransactional() == other.isTransactional()
                && location().equals(other.location())
                && definition().partitionColumns().equals(other.definition().partitionColumns())
                && fingerprint(struct.getSd()).equals(fingerprint(other.struct.getSd()));
    }

    /** New files have the table's columns. Hive fails on those of Parquet if their partition has other types on record. */
    boolean hasOtherColumnsThan(StorageDescriptor partition) {
        return !columnsOf(struct.getSd()).equals(columnsOf(partition));
    }

    private static List<String> columnsOf(StorageDescriptor stored) {
        return stored.getCols().stream()
                .map(column -> column.getName() + " " + column.getType())
                .toList();
    }

    /** Of all that says how files are read. */
    static String fingerprint(StorageDescriptor stored) {
        List<?> parts = Arrays.asList(
                columnsOf(stored),
                stored.getInputFormat(),
                stored.getSerdeInfo().getSerializationLib(),
                new TreeMap<>(stored.getSerdeInfo().getParameters()),
                stored.getNumBuckets(),
                stored.getBucketCols());
        return UUID.nameUUIDFromBytes(parts.toString().getBytes(UTF_8)).toString();
    }

    Table definition() {
        StorageDescriptor stored = struct.getSd();
        String name = name().toString();
        Storage storage = Descriptors.storage(stored, Descriptors.fields(name, stored.getCols()), properties());
        return new Table(
                name,
                location(),
                storage.format(),
                storage.columns(),
                Descriptors.fields(name, struct.getPartitionKeys()),
                storage.properties(),
                Descriptors.bucketing(stored),
                Descriptors.skew(stored, storage.columns()));
    }

    /** As in Hive, the table's own come before its SerDe's. */
    private Map<String, String> properties() {
        Map<String, String> properties =
                new HashMap<>(struct.getSd().getSerdeInfo().getParameters());
        properties.putAll(parameters());
        properties.keySet().removeIf(Statistics::isBookkeeping);
        properties.remove(Table.EXTERNAL);
        if (isExternal()) {
            properties.put(Table.EXTERNAL, "TRUE");
        }
        if (Descriptors.bucketing(struct.getSd()) != null) {
            properties.putIfAbsent(BUCKETING_VERSION, "1");
        }
        return properties;
    }

    View view() {
        if (parameters().containsKey("presto_view")) {
            throw TenonException.usage(
                    name() + " is a view of Trino or Presto, whose SQL is not supported. Define it in Hive.");
        }
        // Spark keeps a view's text as it was typed, and notes the database that was in use.
        String database = parameters()
                .getOrDefault(
                        "view.catalogAndNamespace.part.1",
                        parameters().getOrDefault("view.default.database", struct.getDbName()));
        return new View(
                database,
                Stream.concat(struct.getSd().getCols().stream(), struct.getPartitionKeys().stream())
                        .map(column -> column.getName().toLowerCase(Locale.ROOT))
                        .toList(),
                Objects.requireNonNullElse(struct.getViewExpandedText(), ""));
    }

    Details details() {
        return Descriptors.details(
                struct.getSd(), struct.getPartitionKeys(), parameters(), struct.getCreateTime(), struct.getOwner());
    }

    /** See {@link Catalog#requireUsable}. */
    void requireUsable(boolean toChange) {
        StorageDescriptor stored = struct.getSd();
        String signs = Stream.of(
                        parameters().get("table_type"),
                        parameters().get("storage_handler"),
                        parameters().get(SPARK_SOURCE),
                        stored.getInputFormat())
                .map(sign -> String.valueOf(sign).toLowerCase(Locale.ROOT))
                .collect(joining(" "));
        Map.of("iceberg", "Iceberg", "hudi|hoodie", "Hudi", "delta", "Delta Lake")
                .forEach((word, format) -> {
                    if (Pattern.compile("\\b(" + word + ")\\b").matcher(signs).find()) {
                        throw TableFormats.refusal(name().toString(), format);
                    }
                });
        if (parameters().containsKey("storage_handler")) {
            throw refusal("is stored by " + parameters().get("storage_handler"));
        }
        if (parameters().containsKey(SPARK_SOURCE)
                && String.valueOf(stored.getInputFormat()).endsWith(".SequenceFileInputFormat")) {
            throw refusal("is kept in Spark's own way, USING " + parameters().get(SPARK_SOURCE));
        }
        if (location().isEmpty()) {
            throw refusal("has no location");
        }
        if (toChange && "MATERIALIZED_VIEW".equals(struct.getTableType())) {
            throw TenonException.usage(name() + " is a materialized view, which only Hive can change.");
        }
        if (toChange && stored.isStoredAsSubDirectories()) {
            throw TenonException.usage("Table " + name() + " is STORED AS DIRECTORIES, which only Hive can change.");
        }
    }

    private TenonException refusal(String reason) {
        return TenonException.usage(
                "Table " + name() + " " + reason
                        + ", which is not supported. Copy it to a table of files with CREATE TABLE ... AS SELECT in the engine that made it.");
    }
}
