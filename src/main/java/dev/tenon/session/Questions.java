package dev.tenon.session;

import dev.tenon.function.Functions;
import dev.tenon.session.ddl.Inquiries;
import dev.tenon.session.function.UserFunctions;
import dev.tenon.session.state.SessionSettings;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.parse.TableText;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Statement;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** SHOW, DESCRIBE and the forms of SET that only ask. None runs a query or changes anything. */
record Questions(Namespace namespace, UserFunctions functions, SessionSettings settings, Observer observer) {
    void answer(Statement statement) throws IOException {
        if (statement instanceof Statement.ShowSetting show) {
            observer.lines("set", List.of(settings.describe(show.name())));
        } else if (statement instanceof Statement.ShowSettings) {
            observer.lines("set", settings.describeAll());
        } else if (statement instanceof Statement.DescribeSettings) {
            observer.texts(List.of("set", "meaning"), settings.describeWithMeanings());
        } else if (statement instanceof Statement.Inquiry inquiry) {
            observer.texts(Inquiries.columnsOf(inquiry), new Inquiries(namespace, settings.current()).rowsOf(inquiry));
        } else if (statement instanceof Statement.ShowCreateTable show) {
            observer.lines(
                    "createtab_stmt",
                    TableText.createStatement(namespace.table(show.name()))
                            .lines()
                            .toList());
        } else if (statement instanceof Statement.ShowFunctions show) {
            String pattern = Pattern.quote(show.pattern().toLowerCase(Locale.ROOT))
                    .replaceAll("[*%]+", "\\\\E.*\\\\Q")
                    .replace("|", "\\E|\\Q");
            observer.lines(
                    "tab_name",
                    Stream.concat(
                                    Functions.CATALOG.descriptions().keySet().stream(),
                                    functions.names(namespace.currentDatabase()))
                            .distinct()
                            .sorted()
                            .filter(name -> name.matches(pattern))
                            .toList());
        } else if (statement instanceof Statement.DescribeFunction describe) {
            Name name = describe.function();
            observer.lines(
                    "tab_name",
                    List.of(name.position()
                            .blame(() -> namespace.functions().get(name.text()).description())));
        } else if (statement instanceof Statement.Describe describe) {
            List<List<String>> columns = Binder.columnsOf(describe.name(), namespace, settings.current()).stream()
                    .map(column -> List.of(column.name(), column.type().toString()))
                    .toList();
            observer.texts(List.of("col_name", "data_type"), columns);
        } else {
            throw new IllegalStateException("No way to carry out " + statement);
        }
    }
}
