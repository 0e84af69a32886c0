package dev.tenon.catalog.metastore;

import static java.util.stream.Collectors.joining;

import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.metastore.client.Calls;
import dev.tenon.catalog.metastore.client.Connection;
import dev.tenon.storage.acid.Horizon;
import dev.tenon.storage.table.Committed;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsResponse;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.TableValidWriteIds;

/** One moment's committed transactions, and what follows from them for each table. */
final class Horizons {
    private final Connection connection;
    private final Committed transactions;
    private final Map<QualifiedName, Horizon> tables = new HashMap<>();

    Horizons(Connection connection) {
        this.connection = connection;
        GetOpenTxnsResponse open = connection.ask(Calls.GET_OPEN_TXNS);
        transactions = committed(open.getTxn_high_water_mark(), open.getOpen_txns(), open.getAbortedBits());
    }

    private static Committed committed(long highest, List<Long> others, byte[] abortedBits) {
        BitSet aborted = BitSet.valueOf(abortedBits);
        return new Committed(
                highest,
                IntStream.range(0, others.size())
                        .filter(place -> !aborted.get(place))
                        .mapToObj(others::get)
                        .toList(),
                aborted.stream().mapToObj(others::get).toList());
    }

    /** As Hive spells such a list in its calls. */
    static String text(Committed ids) {
        return Stream.of(
                        List.of(ids.highest()),
                        List.of(
                                ids.open().isEmpty()
                                        ? Long.MAX_VALUE
                                        : ids.open().get(0)),
                        ids.open(),
                        ids.aborted())
                .map(part -> part.stream().map(String::valueOf).collect(joining(",")))
                .collect(joining(":"));
    }

    Horizon of(QualifiedName table) {
        return tables.computeIfAbsent(table, unused -> {
            GetValidWriteIdsRequest request = new GetValidWriteIdsRequest(List.of(table.toString()));
            request.setValidTxnList(text(transactions));
            TableValidWriteIds ids = connection
                    .ask(Calls.GET_VALID_WRITE_IDS, request)
                    .getTblValidWriteIds()
                    .get(0);
            return new Horizon(
                    transactions,
                    committed(ids.getWriteIdHighWaterMark(), ids.getInvalidWriteIds(), ids.getAbortedBits()));
        });
    }
}
