package dev.tenon.benchmark.hive;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.DriverFactory;
import org.apache.hadoop.hive.ql.IDriver;
import org.apache.hadoop.hive.ql.processors.CommandProcessorException;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Runs each argument as a statement and prints its rows. The metastore and all scratch files are in the folder {@code hive.state}. */
public final class RunStatements {
    private static final String SETTINGS = """
            javax.jdo.option.ConnectionURL=jdbc:derby:;databaseName=${hive.state}/metastore;create=true
            derby.stream.error.file=${hive.state}.derby.log
            datanucleus.schema.autoCreateAll=true
            hive.metastore.schema.verification=false
            hive.metastore.warehouse.dir=file://${hive.state}/warehouse
            hive.exec.scratchdir=${hive.state}/scratch
            hive.exec.local.scratchdir=${hive.state}/local
            hive.user.install.directory=${hive.state}/user
            hive.stats.autogather=false
            hive.stats.column.autogather=false
            hive.materializedview.rewriting=false
            hive.exec.orc.default.compress=ZSTD
            orc.compress=ZSTD
            hive.query.results.cache.enabled=false
            hive.scheduled.queries.executor.enabled=false
            hive.tez.container.size=2048
            hadoop.tmp.dir=${hive.state}/hadoop
            tez.local.mode=true
            tez.local.mode.without.network=true
            tez.ignore.lib.uris=true
            tez.am.tez-ui.webservice.enable=false
            tez.runtime.optimize.local.fetch=true
            tez.task.am.heartbeat.interval-ms.max=20
            tez.task.get-task.sleep.interval-ms.max=10
            tez.dag.status.pollinterval-ms=50
            tez.am.sleep.time.before.exit.millis=0
            tez.staging-dir=${hive.state}/tez""";

    private RunStatements() {}

    public static void main(String[] statements) {
        // Tez's threads would keep the process alive.
        try {
            run(statements);
            System.exit(0);
        } catch (CommandProcessorException | IOException | RuntimeException failure) {
            System.err.println(failure);
            System.exit(1);
        }
    }

    private static void run(String[] statements) throws CommandProcessorException, IOException {
        // Parts of Hive make configurations of their own, and the metastore closes if one of them names another
        // database.
        SETTINGS.lines()
                .forEach(setting ->
                        set(System::setProperty, setting.replace("${hive.state}", System.getProperty("hive.state"))));
        HiveConf configuration = new HiveConf(SessionState.class);
        SETTINGS.lines().forEach(setting -> set(configuration::set, setting));
        SessionState session = SessionState.start(new SessionState(configuration, System.getProperty("user.name")));
        for (String statement : statements) {
            if (statement.startsWith("SET ")) {
                set(configuration::set, statement.substring("SET ".length()));
                continue;
            }
            try (IDriver driver = DriverFactory.newDriver(configuration)) {
                driver.run(statement);
                for (List<String> rows = new ArrayList<>(); driver.getResults(rows); rows.clear()) {
                    rows.forEach(System.out::println);
                }
            }
        }
        session.close();
    }

    private static void set(BiConsumer<String, String> setter, String assignment) {
        String[] parts = assignment.split("=", 2);
        setter.accept(parts[0], parts[1]);
    }
}
