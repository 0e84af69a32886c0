package dev.tenon.sql.syntax;

import dev.tenon.catalog.Alteration;
import dev.tenon.catalog.Database;
import dev.tenon.catalog.Details;
import dev.tenon.catalog.PermanentFunction;
import dev.tenon.expression.Literal;
import dev.tenon.sql.script.Position;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A parsed statement. */
public sealed interface Statement {
    /** {@code SET name=value}, with or without {@code hiveconf:}. */
    record SetSetting(String name, String value) implements Statement {}

    /** {@code SET hivevar:name=value}. */
    record SetVariable(String name, String value) implements Statement {}

    /** {@code SET name}. The name always has a prefix, as {@link Variables#find} takes it. */
    record ShowSetting(String name) implements Statement {}

    /** {@code SET}: what has been set. */
    record ShowSettings() implements Statement {}

    /** {@code SET -v}: every setting, with its meaning. */
    record DescribeSettings() implements Statement {}

    /** {@code RESET}: the named settings, or all if there are no names. */
    record Reset(List<String> names) implements Statement {}

    record Use(Name database) implements Statement {}

    record CreateDatabase(Name name, boolean ifNotExists, Database database) implements Statement {}

    /** {@code source}: runs a local file. */
    record Source(String path) implements Statement {}

    /** {@code dfs}: the arguments of {@code hadoop fs}. */
    record FileCommand(List<String> arguments) implements Statement {}

    /** One that changes what there is, and runs no query. */
    sealed interface Maintenance extends Statement {}

    record DropDatabase(Name name, boolean ifExists, boolean cascade) implements Maintenance {}

    /** Of the table itself if no partition is given. The alteration may follow from the table's definition. */
    record Alter(TableName name, List<PartitionValue> partition, Function<Table, Alteration> alteration)
            implements Maintenance {}

    /** Of a table or a view. */
    record Rename(TableName name, TableName to) implements Maintenance {}

    record AddPartitions(TableName name, boolean ifNotExists, List<NewPartition> partitions) implements Maintenance {}

    record NewPartition(
            List<PartitionValue> partition, @Nullable String location) {}

    /** Those that are within all the bounds of any range. */
    record DropPartitions(TableName name, List<List<PartitionBound>> ranges, boolean purge) implements Maintenance {}

    record PartitionBound(Name column, String operator, Literal value) {}

    record RenamePartition(TableName name, List<PartitionValue> from, List<PartitionValue> to) implements Maintenance {}

    /** {@code MSCK}. If it neither adds nor drops, it only tells. */
    record Repair(TableName name, boolean adds, boolean drops) implements Maintenance {}

    record Truncate(TableName name, List<PartitionValue> partition, boolean force) implements Maintenance {}

    /** The position is that of the path. */
    record Load(
            Position position,
            String path,
            boolean local,
            boolean overwrite,
            TableName name,
            List<PartitionValue> partition)
            implements Maintenance {}

    /** A table without a LOCATION has an empty one here, until it is created. */
    record CreateTable(TableName name, boolean ifNotExists, boolean temporary, Table table, Details details)
            implements Maintenance {
        public CreateTable of(Table other) {
            return new CreateTable(name, ifNotExists, temporary, other, details);
        }
    }

    /** {@code LIKE}: the definition follows from that of the model. */
    record CreateTableLike(TableName model, Function<Table, CreateTable> definition) implements Maintenance {}

    record DropTable(TableName name, boolean purge) implements Maintenance {}

    /** The {@code query} is the text of the definition, with the values of its variables. */
    record CreateView(
            TableName name,
            boolean replace,
            boolean ifNotExists,
            boolean temporary,
            Select.Named definition,
            String query,
            Map<String, String> properties,
            Details details)
            implements Statement {}

    record DropView(TableName name) implements Statement {}

    record CreateMacro(Name name, List<Field> parameters, Term body) implements Statement {}

    record DropMacro(Name name) implements Statement {}

    /** One about users' functions, or the jars and files that they need. */
    sealed interface OfFunctions extends Statement {}

    record AddResources(PermanentFunction.Kind kind, List<String> paths) implements OfFunctions {}

    /** All of them if none is named. */
    record DeleteResources(PermanentFunction.Kind kind, List<String> paths) implements OfFunctions {}

    record ListResources(PermanentFunction.Kind kind) implements OfFunctions {}

    record CreateFunction(TableName name, boolean temporary, PermanentFunction function) implements OfFunctions {}

    record DropFunction(TableName name, boolean temporary) implements OfFunctions {}

    /** It has nothing to do, since each statement asks the catalog anew. */
    record Reload() implements OfFunctions {}

    /** All stored columns if none is named. NOSCAN has nothing to count. */
    record Analyze(TableName name, List<PartitionValue> partition, boolean scan, boolean forColumns, List<Name> columns)
            implements Statement {}

    /** Those whose names match a pattern in which {@code *} or {@code %} is any text and {@code |} divides choices. */
    record ShowFunctions(String pattern) implements Statement {}

    record DescribeFunction(Name function) implements Statement {}

    record Describe(TableName name) implements Statement {}

    /** One that a catalog answers. Its patterns are those of LIKE, and of {@link ShowFunctions} too. */
    sealed interface Inquiry extends Statement {}

    record DescribeFormatted(TableName name, List<PartitionValue> partition) implements Inquiry {}

    record DescribeDatabase(Name name) implements Inquiry {}

    record ShowDatabases(String pattern) implements Inquiry {}

    record ShowTables(@Nullable Name database, boolean onlyViews, String pattern) implements Inquiry {}

    record ShowPartitions(TableName name, List<PartitionValue> partition) implements Inquiry {}

    /** All of them if none is named. */
    record ShowProperties(TableName name, @Nullable String property) implements Inquiry {}

    record ShowCreateTable(TableName name) implements Statement {}

    /** A statement that runs a query. */
    sealed interface Execution extends Statement {
        Select query();
    }

    /** A query whose rows go to the user. */
    record Fetch(Select query) implements Execution {}

    /** {@code INSERT OVERWRITE [LOCAL] DIRECTORY}. The position is that of the path. */
    record InsertDirectory(Position position, String path, boolean local, StorageFormat format, Select query)
            implements Execution {}

    /**
     * {@code INSERT INTO} or {@code INSERT OVERWRITE TABLE}.
     *
     * @param partition what the PARTITION clause lists
     * @param columns those that the query fills; all if there are none
     */
    record InsertTable(
            TableName name,
            boolean append,
            List<PartitionValue> partition,
            boolean ifNotExists,
            List<Name> columns,
            Select query)
            implements Execution {}

    /** Without a value, the column is dynamic. */
    record PartitionValue(Name column, @Nullable Literal value) {}

    /** The definition follows from the query's columns. */
    record CreateTableAs(Function<List<Field>, CreateTable> definition, Select query) implements Execution {}

    /** Several inserts whose queries have one and the same {@link From}. */
    record MultiInsert(List<Execution> inserts) implements Statement {}

    /** Of an {@link Execution} or a {@link MultiInsert}. */
    record Explain(Kind kind, Statement statement) implements Statement {
        public enum Kind {
            PLAIN,
            EXTENDED,
            DEPENDENCY,
            ANALYZE
        }
    }
}
