package dev.tenon.yarn;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.tenon.api.Listener;
import dev.tenon.api.Mode;
import dev.tenon.api.Progress;
import dev.tenon.api.Tenon;
import dev.tenon.fs.FileSystems;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/** The shaded jar's API in this JVM, so that tests can share an application and need not wait for a client to start. */
final class Client implements AutoCloseable {
    /** The optimizing compiler would take more time than it saves. */
    static final String SHORT_LIVED = "-XX:TieredStopAtLevel=1";

    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Tenon tenon;
    private final Queue<Progress> progress = new ConcurrentLinkedQueue<>();

    /** Takes settings as {@code KEY=VALUE}, and defines the tables of {@link Events}. */
    Client(String... settings) throws IOException {
        Configuration hadoop = FileSystems.newConfiguration();
        hadoop.addResource(Cluster.CONFIGURATION);
        Tenon.Builder builder =
                Tenon.builder().hadoop(hadoop).mode(Mode.YARN).setting("tenon.container.java.opts", SHORT_LIVED);
        Stream.of(settings).map(setting -> setting.split("=", 2)).forEach(pair -> builder.setting(pair[0], pair[1]));
        tenon = builder.build();
        tenon.run("tables", Events.tables(), new Listener() {});
    }

    /** Gives the report of the script's last statement. */
    Future<JsonObject> start(String script) {
        return thread.submit(() -> {
            progress.clear();
            tenon.run("test", "RESET;" + script, new Listener() {
                @Override
                public void progress(Progress latest) {
                    progress.add(latest);
                }
            });
            StringWriter report = new StringWriter();
            tenon.writeReport(report);
            List<JsonObject> statements =
                    Run.objects(JsonParser.parseString(report.toString()).getAsJsonObject(), "statements");
            return statements.get(statements.size() - 1);
        });
    }

    static JsonObject finish(Future<JsonObject> statement) throws Exception {
        return statement.get(Cluster.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    /** Of the latest script. */
    List<Progress> progress() {
        return List.copyOf(progress);
    }

    ApplicationId application() {
        return ApplicationId.fromString(
                tenon.applicationIds().get(tenon.applicationIds().size() - 1));
    }

    @Override
    public void close() {
        tenon.close();
        thread.shutdownNow();
    }
}
