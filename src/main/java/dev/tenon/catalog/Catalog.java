package dev.tenon.catalog;

import dev.tenon.expression.Expression;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Table;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Knows which databases, tables and views there are, and where their rows lie. It only keeps and answers: its caller decides what is
 * a mistake, and says where in the script. One thread uses it, in the client.
 */
public interface Catalog {
    Set<String> databaseNames();

    Optional<Database> database(String name);

    /** There is none of its name yet. */
    void define(Database database);

    /** None if there is no such database. */
    Set<String> tableNames(String database);

    /** Unlike {@link #table}, this does not fetch the definition. */
    boolean hasTable(QualifiedName name);

    Optional<Table> table(QualifiedName name);

    /** Takes the place of any table of that name. */
    void define(QualifiedName name, Table table);

    /** None if there is no such database. */
    Set<String> viewNames(String database);

    Optional<View> view(QualifiedName name);

    /** Takes the place of any view of that name. */
    void define(QualifiedName name, View view);

    /** Forgets a table or a view, if there is one. No file is touched. */
    void drop(QualifiedName name);

    /**
     * Where the rows of a partitioned table lie. It is asked again after they have been listed, and the listing is repeated unless
     * the answers are equal.
     *
     * @param filter over {@link Table#filterColumn}s. Partitions that cannot meet it should be left out, as
     *     {@link dev.tenon.storage.table.PartitionFilter} tells
     */
    List<Partition> partitions(Table table, Expression filter);

    /** Called once a statement's files are published, and any table that it creates is defined. */
    void written(Written change);
}
