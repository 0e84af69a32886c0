package dev.tenon.engine;

import static java.util.stream.Collectors.joining;

import dev.tenon.vector.Field;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;

/** DuckDB in memory, as an oracle that shares nothing with Tenon. It downloads nothing. */
final class DuckDb implements AutoCloseable {
    private final Connection connection;

    DuckDb() throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("autoinstall_known_extensions", "false");
        properties.setProperty("autoload_known_extensions", "false");
        properties.setProperty("threads", "1");
        connection = DriverManager.getConnection("jdbc:duckdb:", properties);
    }

    /** A table with some rows, of primitive values. */
    void create(String table, List<Field> fields, List<List<Object>> rows) throws SQLException {
        run(fields.stream()
                .map(field -> field.name() + " " + field.type())
                .collect(joining(", ", "CREATE TABLE " + table + " (", ")")));
        run(rows.stream()
                .map(row -> row.stream().map(DuckDb::literal).collect(joining(", ", "(", ")")))
                .collect(joining(", ", "INSERT INTO " + table + " VALUES ", "")));
    }

    private static String literal(Object value) {
        return value == null
                ? "NULL"
                : "'"
                        + (value instanceof LocalDateTime time
                                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
                                : value)
                        + "'";
    }

    /** Rows as {@link Run} gives them. */
    List<String> run(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return rows;
            }
            ResultSet result = statement.getResultSet();
            while (result.next()) {
                StringJoiner row = new StringJoiner("\t");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(Objects.requireNonNullElse(result.getString(column), "\\N"));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
