package dev.tenon.catalog.metastore;

import dev.tenon.catalog.Constraints;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.metastore.client.Call;
import dev.tenon.catalog.metastore.client.Calls;
import dev.tenon.catalog.metastore.client.Connection;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.CheckConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.DefaultConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.NotNullConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.SQLCheckConstraint;
import org.apache.hadoop.hive.metastore.api.SQLDefaultConstraint;
import org.apache.hadoop.hive.metastore.api.SQLNotNullConstraint;

/** Fetches the constraints of a table that are enabled. Hive enables no keys, and before Hive 3 there were no others. */
final class ConstraintEntries {
    private static final String CATALOG = "hive";

    private ConstraintEntries() {}

    static Constraints fetch(Connection connection, QualifiedName table) {
        return Connection.unless(Call.Fault.UNKNOWN_METHOD, () -> fetch(connection, table.database(), table.name()))
                .orElse(Constraints.NONE);
    }

    private static Constraints fetch(Connection connection, String database, String table) {
        return new Constraints(
                connection
                        .ask(Calls.GET_DEFAULTS, new DefaultConstraintsRequest(CATALOG, database, table))
                        .getDefaultConstraints()
                        .stream()
                        .filter(SQLDefaultConstraint::isEnable_cstr)
                        .collect(Collectors.toMap(
                                entry -> entry.getColumn_name().toLowerCase(Locale.ROOT),
                                SQLDefaultConstraint::getDefault_value,
                                (first, second) -> second)),
                connection
                        .ask(Calls.GET_NOT_NULLS, new NotNullConstraintsRequest(CATALOG, database, table))
                        .getNotNullConstraints()
                        .stream()
                        .filter(SQLNotNullConstraint::isEnable_cstr)
                        .map(entry -> entry.getColumn_name().toLowerCase(Locale.ROOT))
                        .toList(),
                connection
                        .ask(Calls.GET_CHECKS, new CheckConstraintsRequest(CATALOG, database, table))
                        .getCheckConstraints()
                        .stream()
                        .filter(SQLCheckConstraint::isEnable_cstr)
                        .map(SQLCheckConstraint::getCheck_expression)
                        .toList());
    }
}
