package dev.tenon.api;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Database;
import dev.tenon.common.Settings;
import dev.tenon.coordinator.JobRunner;
import dev.tenon.fs.FileSystems;
import dev.tenon.local.LocalRunner;
import dev.tenon.report.JsonReport;
import dev.tenon.report.StatementReport;
import dev.tenon.report.html.Entry;
import dev.tenon.report.html.HtmlReport;
import dev.tenon.session.Session;
import dev.tenon.session.Venue;
import java.io.IOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Runs HiveQL scripts. Tables, settings and variables last from one script to the next, and one YARN application serves them
 * all, until this is closed.
 *
 * <p>One thread runs scripts. Any other may call {@link #close} to stop it.
 */
public final class Tenon implements AutoCloseable {
    private final Session session;

    private Tenon(Builder builder) {
        Configuration hadoop = builder.hadoop != null ? builder.hadoop : FileSystems.newConfiguration();
        Venue venue = switch (builder.mode) {
            case AUTO -> Venue.CHOSEN_BY_INPUT;
            case LOCAL -> Venue.LOCAL;
            case YARN -> Venue.YARN;
        };
        session =
                new Session(hadoop, builder.settings, builder.variables, venue, builder.localRunners, builder.catalogs);
        session.startIn(builder.database);
        builder.tables.forEach(session::registerTable);
    }

    public static Builder builder() {
        return new Builder();
    }

    /**
     * Runs each statement in turn.
     *
     * @param name what to call the script in messages
     * @throws TenonException at the first statement that fails, which has then changed nothing unless the message says otherwise
     */
    public void run(String name, String script, Listener listener) {
        session.run(name, script, new ListenerAdapter(listener));
    }

    /** Writes the JSON report of all queries so far. */
    public void writeReport(Writer out) throws IOException {
        JsonReport.write(reports(), out);
    }

    /** Writes the report as one self-contained page, which also shows the queries that failed while their tasks ran. */
    public void writeHtmlReport(Writer out) throws IOException {
        out.write(HtmlReport.of(session.entries(), false));
        out.flush();
    }

    /** One for each query so far. */
    public List<StatementReport> reports() {
        return session.entries().stream()
                .filter(entry -> entry.state() == Entry.State.DONE)
                .map(Entry::report)
                .toList();
    }

    /** The YARN applications submitted so far, those of failed statements included. */
    public List<String> applicationIds() {
        return session.applicationIds();
    }

    /** Ends the application and removes all scratch files. */
    @Override
    public void close() {
        session.close();
    }

    /** What the command line's options give. */
    public static final class Builder {
        private final Map<String, String> variables = new HashMap<>();
        private final Map<String, String> tables = new LinkedHashMap<>();
        private @Nullable Configuration hadoop;
        private Settings settings = Settings.DEFAULTS;
        private Mode mode = Mode.AUTO;
        private String database = Database.DEFAULT;
        private Function<Configuration, JobRunner> localRunners = LocalRunner::new;
        private UnaryOperator<Catalog> catalogs = UnaryOperator.identity();

        private Builder() {}

        /** The cluster and its file systems. By default, those of the class path's {@code *-site.xml}. */
        public Builder hadoop(Configuration configuration) {
            hadoop = configuration;
            return this;
        }

        public Builder mode(Mode chosen) {
            mode = chosen;
            return this;
        }

        /** A setting to start with, and for RESET to return to. */
        public Builder setting(String name, String value) {
            settings = settings.with(name, value);
            return this;
        }

        public Builder variable(String name, String value) {
            variables.put(name, value);
            return this;
        }

        /** The database to start in. */
        public Builder database(String name) {
            database = name;
            return this;
        }

        /** An ORC or Parquet file or directory as a table, with columns from the footers and partitions from the folders. */
        public Builder table(String name, String path) {
            tables.put(name, path);
            return this;
        }

        /** Lets tests put a simulated cluster in the place of local threads. */
        Builder localRunners(Function<Configuration, JobRunner> runners) {
            localRunners = runners;
            return this;
        }

        /** Lets tests put a catalog of their own in front of the script's. */
        Builder catalog(UnaryOperator<Catalog> inFront) {
            catalogs = inFront;
            return this;
        }

        public Tenon build() {
            return new Tenon(this);
        }
    }
}
