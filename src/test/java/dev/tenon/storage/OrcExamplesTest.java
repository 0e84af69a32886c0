package dev.tenon.storage;

import static dev.tenon.storage.Fixtures.discover;
import static dev.tenon.storage.Fixtures.names;
import static dev.tenon.storage.Fixtures.read;
import static dev.tenon.storage.Fixtures.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.io.InputStream;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Apache ORC's example files, against the rows that its own tests expect. */
class OrcExamplesTest {
    @TestFactory
    Stream<DynamicTest> readAsExpected() throws IOException {
        String corpus = System.getProperty("tenon.corpus", "");
        assumeTrue(!corpus.isEmpty(), "tenon.corpus is not set");
        Path examples = Path.of(corpus, "orc-examples");
        List<String> files =
                names(examples).stream().filter(name -> name.endsWith(".orc")).toList();
        assertThat(files).isNotEmpty();
        return files.stream()
                .map(name -> dynamicTest(
                        name,
                        () -> check(
                                examples.resolve(name),
                                examples.resolve("expected/" + name.replace(".orc", ".jsn.gz")))));
    }

    private static void check(Path file, Path answers) throws IOException {
        Table table = discover(file);
        List<Object> expected = new ArrayList<>();
        try (InputStream in = new GZIPInputStream(Files.newInputStream(answers))) {
            new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .map(JsonParser::parseString)
                    .forEach(json -> expected.add(
                            json.isJsonObject()
                                    ? value(Type.struct(table.columns()), json)
                                    : row(value(table.columns().get(0).type(), json))));
        }
        List<List<Object>> actual = read(table);
        assertThat(actual.size()).isEqualTo(expected.size());
        for (int row = 0; row < expected.size(); row++) {
            assertThat(actual.get(row)).as("row %d", row).isEqualTo(expected.get(row));
        }
    }

    private static Object value(Type type, JsonElement json) {
        if (json.isJsonNull()) {
            return null;
        }
        return switch (type.kind()) {
            case INTERVAL, VOID -> null;
            case BOOLEAN -> json.getAsBoolean();
            case TINYINT, SMALLINT, INT, BIGINT -> json.getAsLong();
            case FLOAT -> (double) json.getAsFloat();
            case DOUBLE -> json.getAsDouble();
            case DECIMAL -> json.getAsBigDecimal().setScale(type.scale(), RoundingMode.UNNECESSARY);
            case STRING, VARCHAR, CHAR -> json.getAsString();
            case BINARY ->
                json.getAsJsonArray().asList().stream()
                        .map(item -> HexFormat.of().toHexDigits((byte) item.getAsInt()))
                        .collect(joining());
            case DATE -> LocalDate.parse(json.getAsString());
            case TIMESTAMP, INSTANT -> LocalDateTime.parse(json.getAsString().replace(' ', 'T'));
            case ARRAY, MAP ->
                json.getAsJsonArray().asList().stream()
                        .map(item -> value(type.elementType(), item))
                        .toList();
            case STRUCT ->
                type.children().stream()
                        .map(member ->
                                value(member.type(), json.getAsJsonObject().get(member.name())))
                        .toList();
            case UNION -> {
                JsonObject union = json.getAsJsonObject();
                int tag = union.get("tag").getAsInt();
                yield row((long) tag, value(type.children().get(tag).type(), union.get("value")));
            }
        };
    }
}
