package dev.tenon.catalog.script;

import dev.tenon.catalog.Alteration;
import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Constraints;
import dev.tenon.catalog.Database;
import dev.tenon.catalog.Details;
import dev.tenon.catalog.Figures;
import dev.tenon.catalog.Locks;
import dev.tenon.catalog.PartitionList;
import dev.tenon.catalog.PermanentFunction;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Recording;
import dev.tenon.catalog.Transaction;
import dev.tenon.catalog.View;
import dev.tenon.catalog.Written;
import dev.tenon.expression.Expression;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Another catalog as it would be after some statements. That one is only read, and this knows nothing of partitions or rows. */
public final class DraftCatalog implements Catalog {
    private final Catalog real;
    private final ScriptCatalog drafts = new ScriptCatalog();

    /** What the real one no longer answers for. */
    private final Set<String> goneDatabases = new HashSet<>();

    private final Set<QualifiedName> goneTables = new HashSet<>();
    private final Set<QualifiedName> goneFunctions = new HashSet<>();

    public DraftCatalog(Catalog real) {
        this.real = real;
    }

    private Catalog holderOf(QualifiedName table) {
        return goneTables.contains(table) || goneDatabases.contains(table.database()) ? drafts : real;
    }

    private Set<String> names(Set<String> drafted, Set<String> others, String database, Set<QualifiedName> gone) {
        return union(
                drafted,
                others,
                name -> goneDatabases.contains(database) || gone.contains(new QualifiedName(database, name)));
    }

    private static Set<String> union(Set<String> drafted, Set<String> others, Predicate<String> gone) {
        return Stream.concat(drafted.stream(), others.stream().filter(gone.negate()))
                .collect(Collectors.toSet());
    }

    @Override
    public boolean isShared() {
        return real.isShared();
    }

    @Override
    public Set<String> databaseNames() {
        return union(drafts.databaseNames(), real.databaseNames(), goneDatabases::contains);
    }

    @Override
    public Optional<Database> database(String name) {
        return real.database(name)
                .filter(unused -> !goneDatabases.contains(name))
                .or(() -> drafts.database(name));
    }

    @Override
    public void define(Database database) {
        drafts.define(database);
    }

    @Override
    public void dropDatabase(String name) {
        goneDatabases.add(name);
        drafts.dropDatabase(name);
    }

    @Override
    public Set<String> tableNames(String database) {
        return names(drafts.tableNames(database), real.tableNames(database), database, goneTables);
    }

    @Override
    public boolean hasTable(QualifiedName name) {
        return holderOf(name).hasTable(name);
    }

    @Override
    public Optional<Table> table(QualifiedName name) {
        return holderOf(name).table(name);
    }

    @Override
    public void requireUsable(QualifiedName name, boolean toChange) {
        holderOf(name).requireUsable(name, toChange);
    }

    @Override
    public Constraints constraints(QualifiedName name) {
        return holderOf(name).constraints(name);
    }

    @Override
    public Details details(QualifiedName name) {
        return holderOf(name).details(name);
    }

    @Override
    public Table complete(QualifiedName name, Table table, Details details) {
        return table;
    }

    @Override
    public void define(QualifiedName name, Table table, Details details) {
        goneTables.add(name);
        drafts.define(name, table, details);
    }

    @Override
    public void alter(QualifiedName name, Alteration alteration) {
        Table before = table(name).orElseThrow();
        Partition whole = ScriptPartitions.altered(Partition.wholeOf(before), alteration);
        define(name, before.at(whole.location()).storedAs(whole.storage()), details(name));
    }

    @Override
    public void rename(QualifiedName from, QualifiedName to) {
        table(from).ifPresent(table -> define(to, table.named(to.toString()), details(from)));
        view(from).ifPresent(view -> define(to, view));
        drop(from, false);
    }

    @Override
    public Set<String> viewNames(String database) {
        return names(drafts.viewNames(database), real.viewNames(database), database, goneTables);
    }

    @Override
    public Optional<View> view(QualifiedName name) {
        return holderOf(name).view(name);
    }

    /** A shared catalog asks for the expansion, and that can be refused. */
    @Override
    public void define(QualifiedName name, View view, Supplier<View.Expansion> expansion) {
        if (isShared()) {
            View.Expansion unused = expansion.get();
        }
        define(name, view);
    }

    private void define(QualifiedName name, View view) {
        goneTables.add(name);
        drafts.define(name, view, () -> {
            throw beyondDraft();
        });
    }

    @Override
    public void drop(QualifiedName name, boolean purge) {
        goneTables.add(name);
        drafts.drop(name, purge);
    }

    @Override
    public Set<String> functionNames(String database) {
        return names(drafts.functionNames(database), real.functionNames(database), database, goneFunctions);
    }

    @Override
    public Optional<PermanentFunction> function(QualifiedName name) {
        return (goneFunctions.contains(name) || goneDatabases.contains(name.database()) ? drafts : real).function(name);
    }

    @Override
    public void define(QualifiedName name, PermanentFunction function) {
        goneFunctions.add(name);
        drafts.define(name, function);
    }

    @Override
    public void dropFunction(QualifiedName name) {
        goneFunctions.add(name);
        drafts.dropFunction(name);
    }

    @Override
    public List<Partition> partitions(Table table, Expression filter) {
        throw beyondDraft();
    }

    @Override
    public Map<Integer, Long> distinctValues(Table table) {
        return Map.of();
    }

    @Override
    public void store(QualifiedName name, List<Figures> figures) {
        throw beyondDraft();
    }

    @Override
    public boolean listsFoldersOf(Table table) {
        return false;
    }

    @Override
    public PartitionList partitionList(QualifiedName name, Table table) {
        throw beyondDraft();
    }

    /** Asking for it begins nothing, and tells whether the real one has transactions. */
    @Override
    public Transaction transaction(Table table) {
        return real.transaction(table);
    }

    @Override
    public Locks locks() {
        return Locks.NONE;
    }

    @Override
    public Recording record(List<Written> changes) {
        throw beyondDraft();
    }

    private static UnsupportedOperationException beyondDraft() {
        return new UnsupportedOperationException("A draft has only definitions");
    }

    /** What the real one has said is kept, to spare it the same questions. */
    @Override
    public void endStatement() {}

    @Override
    public void close() {
        real.close();
    }
}
