package dev.tenon.catalog;

import dev.tenon.expression.Expression;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Knows which databases, tables, views and functions there are, and where the rows lie. It only keeps and answers: its caller decides
 * what is a mistake, and says where in the script. One thread uses it, in the client.
 */
public interface Catalog {
    /** Whether other programs use it too. Then it makes and removes the directories of its databases and tables itself. */
    boolean isShared();

    Set<String> databaseNames();

    Optional<Database> database(String name);

    /** There is none of its name yet. */
    void define(Database database);

    /** It has no tables, views or functions any more. */
    void dropDatabase(String name);

    /** None if there is no such database. */
    Set<String> tableNames(String database);

    /** Unlike {@link #table}, this does not need a definition that Tenon understands. */
    boolean hasTable(QualifiedName name);

    /** Its format may be one that Tenon lacks. */
    Optional<Table> table(QualifiedName name);

    /** Refuses a table whose rows are not simply those of its files, or that only another program may change. */
    void requireUsable(QualifiedName name, boolean toChange);

    /** Of a table or a view that there is. */
    Details details(QualifiedName name);

    /** Of a table that there is. */
    Constraints constraints(QualifiedName name);

    /** A table as it would be if it were defined now: with the location and the properties that the catalog would give it. */
    Table complete(QualifiedName name, Table table, Details details);

    /** There is none of its name yet. */
    void define(QualifiedName name, Table table, Details details);

    void alter(QualifiedName name, Alteration alteration);

    /** Of a table or a view. There is none of the new name yet. */
    void rename(QualifiedName from, QualifiedName to);

    /** None if there is no such database. */
    Set<String> viewNames(String database);

    Optional<View> view(QualifiedName name);

    /** Takes the place of any view of that name. The expansion is for catalogs that other programs read. */
    void define(QualifiedName name, View view, Supplier<View.Expansion> expansion);

    /** Forgets a table or a view, if there is one. With {@code purge}, any files that it removes bypass the Trash. */
    void drop(QualifiedName name, boolean purge);

    Set<String> functionNames(String database);

    Optional<PermanentFunction> function(QualifiedName name);

    /** There is none of its name yet. */
    void define(QualifiedName name, PermanentFunction function);

    void dropFunction(QualifiedName name);

    /**
     * Where the rows of a table lie. It is asked again after they have been listed, and the listing is repeated unless the answers
     * are equal.
     *
     * @param filter over {@link Table#filterColumn}s. Partitions that cannot meet it should be left out, as
     *     {@link PartitionNames#matching} tells
     */
    List<Partition> partitions(Table table, Expression filter);

    /** By column position, how many distinct values are known to be in the partitions that were last asked for. */
    Map<Integer, Long> distinctValues(Table table);

    /** For a {@linkplain #isShared shared} catalog to keep. */
    void store(QualifiedName name, List<Figures> figures);

    /** Whether it says where a table's rows lie. Otherwise they are in whatever folders the table has. */
    boolean listsFoldersOf(Table table);

    /** The table is the one of that name, as the statement sees it. */
    PartitionList partitionList(QualifiedName name, Table table);

    Locks locks();

    /** The statement's, which it needs for this transactional table. */
    Transaction transaction(Table table);

    /** Called just before a statement's files are published, under {@link Locks#exclude}. */
    Recording record(List<Written> changes);

    /** Gives up the statement's locks, and forgets what others may change before the next one. */
    void endStatement();

    /** Any thread may call it. */
    void close();
}
