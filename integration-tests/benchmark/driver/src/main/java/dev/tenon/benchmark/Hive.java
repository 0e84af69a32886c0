package dev.tenon.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Hive on Tez, in one process and with one task at a time, since Tez's local mode fails with two. */
final class Hive {
    private static final List<String> TUNING = List.of(
            "hive.auto.convert.join.noconditionaltask.size=256000000",
            "hive.exec.reducers.bytes.per.reducer=64000000",
            "hive.exec.reducers.max=4",
            "hive.merge.mapfiles=false",
            "tez.runtime.io.sort.mb=256",
            "tez.grouping.split-count=1");

    private final Workspace workspace;
    private final ExpectedRows expected;
    private final Set<OrcTable> defined = new HashSet<>();
    private final Path state;

    Hive(Workspace workspace) {
        this.workspace = workspace;
        this.expected = new ExpectedRows(workspace);
        this.state = workspace.fresh("hive-state");
    }

    Run run(Workload workload) {
        if (!defined.containsAll(workspace.tables(workload))) {
            defineTables();
        }
        Path output = workspace.fresh("hive-output");
        List<String> statements = new ArrayList<>();
        TUNING.forEach(setting -> statements.add("SET " + setting));
        statements.add("SET hive.auto.convert.join=" + workload.mayBroadcast());
        statements.add(workload.insertInto(output.toString(), "STORED AS ORC"));
        String name = workload + "-hive";
        return Run.checked(
                name,
                launch(workspace, name, state, statements),
                new OrcTable(output),
                digest -> expected.learnOrCheck(workload, digest));
    }

    /** Hive's users have a metastore already, so making and filling it is not timed. One process defines all there is. */
    private void defineTables() {
        List<OrcTable> tables = Stream.of(Workload.values())
                .flatMap(workload -> workspace.tables(workload).stream())
                .distinct()
                .filter(OrcTable::exists)
                .toList();
        launch(
                workspace,
                "hive-tables",
                state,
                tables.stream()
                        .map(table -> "CREATE EXTERNAL TABLE IF NOT EXISTS %s (%s) STORED AS ORC LOCATION %s"
                                .formatted(table.name(), table.columns(), Workload.literal(table.location())))
                        .toList());
        defined.addAll(tables);
    }

    /** The folder {@code state} holds the metastore. */
    static Processes.Ended launch(Workspace workspace, String name, Path state, List<String> statements) {
        return Peer.HIVE.launch(workspace, name, "RunStatements", List.of("hive.state=" + state), statements);
    }
}
