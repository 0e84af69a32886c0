package dev.tenon.api;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.tenon.Soak;
import dev.tenon.catalog.Catalog;
import dev.tenon.common.TenonException;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** A script that has run, for tests to inspect. Rows are tab-separated, with NULL as {@code \N}. */
public record Run(List<String> rows, List<String> messages, JsonObject report, Tenon closed) {
    private static final Configuration HADOOP = new Configuration();

    public static Builder with(Path tablesFolder) {
        return new Builder(tablesFolder);
    }

    public static final class Builder {
        private final Tenon.Builder tenon = Tenon.builder().hadoop(HADOOP).mode(Mode.LOCAL);
        private Consumer<Row> consumer;

        /** Each subfolder is a table. */
        private Builder(Path tablesFolder) {
            try (Stream<Path> folders = Files.list(tablesFolder)) {
                folders.filter(Files::isDirectory)
                        .forEach(folder -> tenon.table(folder.getFileName().toString(), folder.toString()));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }

        private Builder() {}

        /** Takes {@code name=value} pairs, separated by blanks. */
        public Builder set(String settings) {
            for (String setting : settings.split("\\s+", -1)) {
                if (!setting.isEmpty()) {
                    tenon.setting(
                            setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
                }
            }
            return this;
        }

        public Builder table(String name, Path path) {
            tenon.table(name, path.toString());
            return this;
        }

        public Builder database(String name) {
            tenon.database(name);
            return this;
        }

        public Builder hadoop(Configuration configuration) {
            tenon.hadoop(configuration);
            return this;
        }

        public Builder variable(String name, String value) {
            tenon.variable(name, value);
            return this;
        }

        public Builder simulate(long seed, double faultRate, Map<SimulatedCluster.Fault, Integer> injected) {
            tenon.localRunners(configuration -> new SimulatedCluster(seed, faultRate, injected, configuration));
            return this;
        }

        public Builder catalog(UnaryOperator<Catalog> inFront) {
            tenon.catalog(inFront);
            return this;
        }

        /** Hands the rows over instead of keeping them. */
        public Builder forEachRow(Consumer<Row> rows) {
            consumer = rows;
            return this;
        }

        public Run run(String script) {
            List<String> rows = new ArrayList<>();
            List<String> messages = new ArrayList<>();
            try (Tenon running = tenon.build()) {
                running.run("test", script, new Listener() {
                    @Override
                    public void row(Row row) {
                        if (consumer != null) {
                            consumer.accept(row);
                        } else {
                            rows.add(IntStream.range(0, row.size())
                                    .mapToObj(column -> Objects.requireNonNullElse(row.text(column), "\\N"))
                                    .collect(joining("\t")));
                        }
                    }

                    @Override
                    public void summary(String text) {
                        messages.add(text);
                    }

                    @Override
                    public void ignoredFailure(TenonException failure) {
                        messages.add(failure.getMessage());
                    }

                    @Override
                    public void warning(String text) {
                        messages.add(text);
                    }
                });
                StringWriter report = new StringWriter();
                running.writeReport(report);
                Run run = new Run(
                        rows,
                        messages,
                        JsonParser.parseString(report.toString()).getAsJsonObject(),
                        running);
                if (Soak.ON) {
                    run.page();
                }
                return run;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    public static Builder withoutTables() {
        return new Builder();
    }

    public String page() {
        StringWriter page = new StringWriter();
        try {
            closed.writeHtmlReport(page);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return page.toString();
    }

    public List<String> sortedRows() {
        return rows.stream().sorted().toList();
    }

    /** A number from the report of the last statement. */
    public long figure(String name) {
        JsonObject statement = statement();
        return (statement.has(name) ? statement : statement.getAsJsonObject("containers"))
                .get(name)
                .getAsLong();
    }

    public JsonObject statement() {
        List<JsonObject> statements = objects(report, "statements");
        return statements.get(statements.size() - 1);
    }

    public List<JsonObject> joins() {
        return objects(statement(), "joins");
    }

    public List<String> strategies() {
        return joins().stream().map(join -> join.get("strategy").getAsString()).toList();
    }

    public String reason(int join) {
        return joins().get(join).get("reason").getAsString();
    }

    /** Each as its key, its left rows and its right rows. */
    public List<String> hotKeys(int join) {
        return objects(joins().get(join), "hotKeys").stream()
                .map(key -> key.get("key") + " " + key.get("leftRows") + " " + key.get("rightRows"))
                .toList();
    }

    public List<JsonObject> tasks(int join, String phase) {
        return objects(joins().get(join), "tasks").stream()
                .filter(task -> task.get("phase").getAsString().equals(phase))
                .toList();
    }

    public static List<JsonObject> objects(JsonObject parent, String name) {
        return parent.getAsJsonArray(name).asList().stream()
                .map(element -> element.getAsJsonObject())
                .toList();
    }
}
