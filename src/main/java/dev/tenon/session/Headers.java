package dev.tenon.session;

import dev.tenon.common.Settings;
import dev.tenon.session.ddl.Inquiries;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Statement;
import java.util.List;
import java.util.Optional;

/** What {@code hive.cli.print.header} puts above the result of each kind of statement. */
final class Headers {
    private Headers() {}

    /** Nothing unless the setting asks for a header and Hive prints one. */
    static Optional<List<String>> of(Statement statement, Namespace namespace, Settings settings) {
        if (!settings.get(Settings.PRINT_HEADER)) {
            return Optional.empty();
        }
        if (statement instanceof Statement.Fetch query) {
            return Optional.of(Binder.header(query.query(), namespace, settings));
        }
        if (statement instanceof Statement.Describe) {
            return Optional.of(List.of("col_name", "data_type"));
        }
        if (statement instanceof Statement.Inquiry inquiry) {
            return Optional.of(Inquiries.columnsOf(inquiry));
        }
        if (statement instanceof Statement.Explain) {
            return Optional.of(List.of("Explain"));
        }
        if (statement instanceof Statement.ShowCreateTable) {
            return Optional.of(List.of("createtab_stmt"));
        }
        boolean lists = statement instanceof Statement.ShowFunctions || statement instanceof Statement.DescribeFunction;
        return lists ? Optional.of(List.of("tab_name")) : Optional.empty();
    }
}
