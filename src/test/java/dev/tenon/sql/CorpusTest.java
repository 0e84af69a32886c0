package dev.tenon.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tenon.catalog.script.ScriptCatalog;
import dev.tenon.common.Settings;
import dev.tenon.plan.logical.Query;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.parse.Parser;
import dev.tenon.sql.script.Script;
import dev.tenon.sql.script.Variables;
import dev.tenon.sql.syntax.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real definitions and queries bind, to as many columns as Hive returned. */
class CorpusTest {
    @Test
    void bindsThePeerCases() throws IOException {
        bindAll(Path.of("src/test/resources/peer-tables"), "cases");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cases", "more-cases"})
    void bindsHivesOwnCases(String folder) throws IOException {
        String corpus = System.getProperty("tenon.corpus");
        assumeTrue(corpus != null, "tenon.corpus is not set");
        bindAll(Path.of(corpus, "hive-golden"), folder);
    }

    private static void bindAll(Path root, String folder) throws IOException {
        Namespace namespace = new Namespace(new ScriptCatalog());
        for (Statement statement : parse(root.resolve("tables.hql"))) {
            Statement.CreateTable create = (Statement.CreateTable) statement;
            namespace.define(create.name(), create.table());
        }
        List<Path> scripts;
        try (Stream<Path> files = Files.list(root.resolve(folder))) {
            scripts = files.filter(file -> file.toString().endsWith(".hql")).toList();
        }
        assertThat(scripts).isNotEmpty();
        for (Path script : scripts) {

            int columns = bind(script, namespace).output().size();
            assertThat(Files.readAllLines(Path.of(script.toString().replace(".hql", ".tsv"))))
                    .as("%s", script)
                    .allMatch(line -> line.split("\t", -1).length == columns);
        }
    }

    private static Query bind(Path script, Namespace namespace) throws IOException {
        List<Statement> statements = parse(script);
        return Binder.bind(
                ((Statement.Fetch) statements.get(statements.size() - 1)).query(), namespace, Settings.DEFAULTS);
    }

    private static List<Statement> parse(Path script) throws IOException {
        Variables variables = new Variables(Map.of("root", "/data"), Map.of());
        return Script.split(script.toString(), Files.readString(script)).stream()
                .map(raw -> Parser.parse(raw, variables))
                .toList();
    }
}
