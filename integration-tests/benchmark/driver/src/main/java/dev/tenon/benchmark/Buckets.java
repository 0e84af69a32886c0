package dev.tenon.benchmark;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The layout of W9's tables. Engines hash differently, so each makes its own copies, outside the timed runs. */
final class Buckets {
    static final int COUNT = 8;

    private static final Map<String, String> KEYS = Map.of("lineitem", "l_orderkey", "orders", "o_orderkey");

    private Buckets() {}

    static String key(OrcTable table) {
        return KEYS.get(table.name());
    }

    static String clause(OrcTable table) {
        return "CLUSTERED BY (%1$s) SORTED BY (%1$s) INTO %2$d BUCKETS".formatted(key(table), COUNT);
    }

    static List<OrcTable> copiesIn(Path folder) {
        return Workload.W9.tables().stream()
                .map(name -> new OrcTable(folder.resolve(name)))
                .toList();
    }
}
