package dev.tenon.sql.syntax;

import dev.tenon.expression.Literal;
import dev.tenon.sql.script.Position;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.util.List;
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

    record CreateDatabase(
            Name name, boolean ifNotExists, @Nullable String location) implements Statement {}

    /** A table without a LOCATION has an empty one here, until it is created. */
    record CreateTable(TableName name, boolean ifNotExists, boolean temporary, Table table) implements Statement {}

    /** {@code LIKE}: the definition follows from that of the model. */
    record CreateTableLike(TableName model, Function<Table, CreateTable> definition) implements Statement {}

    record DropTable(TableName name, boolean purge) implements Statement {}

    /** The {@code query} is the text of the definition, with the values of its variables. */
    record CreateView(TableName name, boolean replace, boolean ifNotExists, Select.Named definition, String query)
            implements Statement {}

    record DropView(TableName name) implements Statement {}

    /** All stored columns if none is named. NOSCAN has nothing to count. */
    record Analyze(TableName name, boolean scan, List<Name> columns) implements Statement {}

    /** Those whose names match a pattern in which {@code *} or {@code %} is any text and {@code |} divides choices. */
    record ShowFunctions(String pattern) implements Statement {}

    record DescribeFunction(Name function) implements Statement {}

    record Describe(TableName name) implements Statement {}

    record ShowTables(@Nullable Name database) implements Statement {}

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
