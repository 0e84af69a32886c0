package dev.tenon.api;

import dev.tenon.expression.Functions;
import dev.tenon.sql.Binder;
import dev.tenon.sql.Catalog;
import dev.tenon.sql.Name;
import dev.tenon.sql.Statement;
import dev.tenon.sql.TableText;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** SHOW, DESCRIBE and the forms of SET that only ask. None runs a query or changes anything. */
record Questions(Catalog catalog, SessionSettings settings, Listener listener) {
    void answer(Statement statement) throws IOException {
        if (statement instanceof Statement.ShowSetting show) {
            ResultStream.deliverLines("set", List.of(settings.describe(show.name())), listener);
        } else if (statement instanceof Statement.ShowSettings) {
            ResultStream.deliverLines("set", settings.describeAll(), listener);
        } else if (statement instanceof Statement.DescribeSettings) {
            ResultStream.deliverTexts(List.of("set", "meaning"), settings.describeWithMeanings(), listener);
        } else if (statement instanceof Statement.ShowTables show) {
            ResultStream.deliverLines("tab_name", catalog.list(show), listener);
        } else if (statement instanceof Statement.ShowCreateTable show) {
            ResultStream.deliverLines(
                    "createtab_stmt",
                    TableText.createStatement(catalog.table(show.name()))
                            .lines()
                            .toList(),
                    listener);
        } else if (statement instanceof Statement.ShowFunctions show) {
            String pattern = Pattern.quote(show.pattern().toLowerCase(Locale.ROOT))
                    .replaceAll("[*%]+", "\\\\E.*\\\\Q")
                    .replace("|", "\\E|\\Q");
            ResultStream.deliverLines(
                    "tab_name",
                    Functions.descriptions().keySet().stream()
                            .filter(name -> name.matches(pattern))
                            .toList(),
                    listener);
        } else if (statement instanceof Statement.DescribeFunction describe) {
            Name name = describe.function();
            ResultStream.deliverLines(
                    "tab_name", List.of(name.position().blame(() -> Functions.describe(name.text()))), listener);
        } else if (statement instanceof Statement.Describe describe) {
            List<List<String>> columns = Binder.columnsOf(describe.name(), catalog, settings.current()).stream()
                    .map(column -> List.of(column.name(), column.type().toString()))
                    .toList();
            ResultStream.deliverTexts(List.of("col_name", "data_type"), columns, listener);
        } else {
            throw new IllegalStateException("No way to carry out " + statement);
        }
    }
}
