package dev.tenon.function;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FunctionReferenceTest {
    private static final String HEADER = "| Names | Form | Result |\n|---|---|---|\n";

    @Test
    void theTableIsTheRegistry() throws IOException {
        Map<String, List<String>> synonyms = new LinkedHashMap<>();
        Functions.CATALOG
                .descriptions()
                .forEach((name, description) -> synonyms.computeIfAbsent(description, first -> new ArrayList<>())
                        .add(name));
        String expected = synonyms.entrySet().stream()
                .map(entry -> row(entry.getValue(), entry.getKey()))
                .collect(joining("", HEADER, ""));
        assertThat(Files.readString(Path.of("docs/functions.md")))
                .withFailMessage("docs/functions.md should end with this table:%n%n%s", expected)
                .endsWith("\n\n" + expected);
    }

    private static String row(List<String> names, String description) {
        String[] formAndResult = description.split(": ", 2);
        return Stream.of("`" + String.join("`, `", names) + "`", "`" + formAndResult[0] + "`", formAndResult[1])
                .map(cell -> cell.replace("|", "\\|"))
                .collect(joining(" | ", "| ", " |\n"));
    }
}
