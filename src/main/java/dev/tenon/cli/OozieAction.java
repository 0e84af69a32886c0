package dev.tenon.cli;

import static java.util.stream.Collectors.joining;

import dev.tenon.common.RowSettings;
import dev.tenon.common.Settings;
import dev.tenon.plan.job.JobResult;
import dev.tenon.report.StatementReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The conventions of Oozie's {@code <java>} action, whose launcher names its files in system properties. Its tokens need
 * nothing here: the launcher calls {@code main} as a user who holds them.
 */
record OozieAction(String id, Path configurationFile, Path outputFile, Path childrenFile) {
    /** Oozie fails an action that captures more. */
    private static final int MOST_OUTPUT_BYTES = 2048;

    static Optional<OozieAction> find(Properties system) {
        return Optional.ofNullable(system.getProperty("oozie.action.conf.xml"))
                .map(file -> new OozieAction(
                        system.getProperty("oozie.action.id"),
                        Path.of(file),
                        Path.of(system.getProperty("oozie.action.output.properties")),
                        Path.of(system.getProperty("oozie.action.externalChildIDs"))));
    }

    /**
     * Adds the action's configuration to Hadoop's, and returns the part of it that is meant for Tenon. Oozie mixes in all
     * of Hadoop's defaults, among them a single reducer, and the cluster's choices for MapReduce. Of a site's
     * settings only those count that change rows.
     */
    Map<String, String> configure(Configuration hadoop) {
        Configuration action = new Configuration(false);
        action.addResource(new org.apache.hadoop.fs.Path(configurationFile.toUri()));
        // Oozie copies the site's files in a way that loses their names, so their values are known by comparing.
        Configuration site = new Configuration(false);
        site.setClassLoader(hadoop.getClassLoader());
        site.addResource("mapred-site.xml");
        Map<String, String> settings = new TreeMap<>(Map.of(Settings.RUN_ID.name(), id));
        for (Map.Entry<String, String> entry : action) {
            String name = entry.getKey();
            List<String> sources = List.of(Objects.requireNonNullElse(action.getPropertySources(name), new String[0]));
            if (sources.stream().noneMatch(source -> source.endsWith("-default.xml"))) {
                hadoop.set(name, entry.getValue());
                boolean fromSite = sources.stream().anyMatch(source -> source.endsWith("-site.xml"))
                        || (entry.getValue().equals(site.getRaw(name)) && !name.equals(Settings.QUEUE.name()));
                if (RowSettings.includes(name) || (isSetting(name) && !fromSite)) {
                    settings.put(name, entry.getValue());
                }
            }
        }
        return settings;
    }

    private static boolean isSetting(String name) {
        return Settings.names().contains(name)
                || Stream.of("tenon.", "hive.", "orc.", "parquet.").anyMatch(name::startsWith);
    }

    /** Only for a failed action, whose output is dropped anyway: Oozie gives workflows these in the place of the output. */
    void nameChildren(List<String> applicationIds) throws IOException {
        if (!applicationIds.isEmpty()) {
            Files.writeString(childrenFile, String.join(",", applicationIds));
        }
    }

    /** A value that would pass Oozie's limit is left out. */
    void capture(List<StatementReport> statements, @Nullable String reportPath) throws IOException {
        Properties output = new Properties();
        figures(statements, reportPath).forEach((name, value) -> {
            output.setProperty(name, value);
            if (encode(output).length > MOST_OUTPUT_BYTES) {
                output.remove(name);
            }
        });
        Files.write(outputFile, encode(output));
    }

    /** Of the last query. Numbers come first, since only a text can be too long. */
    private static Map<String, String> figures(List<StatementReport> statements, @Nullable String reportPath) {
        Optional<StatementReport> last = statements.stream().reduce((earlier, later) -> later);
        List<JobResult.JoinSummary> joins =
                last.map(statement -> statement.result().joins()).orElse(List.of());
        Map<String, String> figures = new LinkedHashMap<>();
        figures.put("formatVersion", "1");
        figures.put("statements", String.valueOf(statements.size()));
        figures.put("rows", String.valueOf(last.map(StatementReport::rows).orElse(0L)));
        figures.put(
                "hotKeys",
                String.valueOf(
                        joins.stream().mapToInt(join -> join.hotKeys().size()).sum()));
        figures.put(
                "applicationId",
                last.map(statement -> statement.outcome().applicationId()).orElse(""));
        figures.put("report", Objects.requireNonNullElse(reportPath, ""));
        figures.put(
                "strategy", joins.stream().map(JobResult.JoinSummary::strategy).collect(joining(",")));
        return figures;
    }

    private static byte[] encode(Properties properties) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            properties.store(bytes, null);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }
}
