package dev.tenon.catalog;

import dev.tenon.expression.Expression;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.PartitionFilter;
import dev.tenon.storage.table.Table;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Has a list of partitions for one table, as a metastore would, and leaves all else to the script's catalog. */
final class ListedCatalog {
    private ListedCatalog() {}

    static Catalog of(
            Catalog script, String listed, Function<Table, List<Partition>> partitions, Consumer<Written> changes) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("partitions")
                    && arguments[0] instanceof Table table
                    && table.name().equals(listed)) {
                PartitionFilter admitted = new PartitionFilter(table, (Expression) arguments[1]);
                return partitions.apply(table).stream()
                        .filter(partition -> admitted.admits(partition.values()))
                        .toList();
            }
            if (method.getName().equals("record")) {
                ((List<?>) arguments[0]).forEach(change -> changes.accept((Written) change));
            }
            return method.invoke(script, arguments);
        };
        return (Catalog)
                Proxy.newProxyInstance(Catalog.class.getClassLoader(), new Class<?>[] {Catalog.class}, handler);
    }
}
