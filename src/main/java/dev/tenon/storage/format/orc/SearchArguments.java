package dev.tenon.storage.format.orc;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.storage.format.schema.Evolution;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.io.sarg.PredicateLeaf;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgumentFactory;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.orc.OrcFile;
import org.jspecify.annotations.Nullable;

/**
 * Turns a filter into ORC's search argument, by which it skips row groups on their statistics and Bloom filters. The
 * argument may admit more rows than the filter, and does wherever ORC's idea of a value could differ from Tenon's.
 */
final class SearchArguments {
    private static final int MAX_ALTERNATIVES = 16;

    /** Before this, the Bloom filters of writers with another calendar hold other days. */
    private static final LocalDate GREGORIAN = LocalDate.of(1583, 1, 1);

    /** The statistics of timestamps drop digits, and some writers round. */
    private static final Duration TIMESTAMP_MARGIN = Duration.ofSeconds(2);

    private static final Map<String, String> MIRRORED =
            Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=", Call.EQUAL, Call.EQUAL);

    private interface Term extends Consumer<SearchArgument.Builder> {}

    private final Map<Integer, Integer> columnIds;

    private SearchArguments(Map<Integer, Integer> columnIds) {
        this.columnIds = columnIds;
    }

    /** CHAR statistics count padding, those of floating point keep the zeros apart, and the first writers' are wrong. */
    static boolean canTrust(Type stored, Type declared, OrcFile.WriterVersion writer) {
        return (stored.isIntegral() && declared.isIntegral() && !Evolution.isWiderInteger(stored, declared))
                || (stored.equals(declared)
                        && leafType(declared).isPresent()
                        && writer.includes(OrcFile.WriterVersion.HIVE_8732));
    }

    /** {@code columnIds} gives ORC's number for each filter column that can be searched. */
    static @Nullable SearchArgument of(Expression filter, Map<Integer, Integer> columnIds) {
        return new SearchArguments(columnIds)
                .term(filter)
                .map(term -> {
                    SearchArgument.Builder builder = SearchArgumentFactory.newBuilder(new Configuration(false))
                            .startAnd();
                    term.accept(builder);
                    return builder.end().build();
                })
                .orElse(null);
    }

    private Optional<Term> term(Expression condition) {
        if (!(condition instanceof Call call)) {
            return Optional.empty();
        }
        if (call.function().equals(Call.AND) || call.function().equals(Call.OR)) {
            boolean any = call.function().equals(Call.OR);
            List<Term> terms = call.arguments().stream()
                    .flatMap(argument -> term(argument).stream())
                    .toList();
            if (terms.isEmpty()
                    || (any && (terms.size() < call.arguments().size() || terms.size() > MAX_ALTERNATIVES))) {
                return Optional.empty();
            }
            return Optional.of(builder -> {
                SearchArgument.Builder inner = any ? builder.startOr() : builder.startAnd();
                terms.forEach(term -> term.accept(inner));
                inner.end();
            });
        }
        if (MIRRORED.containsKey(call.function()) && call.argument(0) instanceof Literal) {
            return leaf(MIRRORED.get(call.function()), call.argument(1), List.of(call.argument(0)));
        }
        return call.arguments().isEmpty()
                ? Optional.empty()
                : leaf(
                        call.function(),
                        call.argument(0),
                        call.arguments().subList(1, call.arguments().size()));
    }

    private Optional<Term> leaf(String function, Expression subject, List<Expression> operands) {
        if (!(subject instanceof Column column) || !columnIds.containsKey(column.id())) {
            return Optional.empty();
        }
        String name = String.valueOf(columnIds.get(column.id()));
        PredicateLeaf.Type type = leafType(column.type()).orElseThrow();
        List<Object> values = operands.stream()
                .flatMap(operand -> searchValue(operand).stream())
                .toList();
        if (values.size() < operands.size()) {
            return Optional.empty();
        }
        if (type == PredicateLeaf.Type.TIMESTAMP && values.size() == 1) {
            return nearTimestamp(function, name, (Instant) values.get(0));
        }
        return Optional.ofNullable(
                switch (function) {
                    case Call.IS_NULL -> builder -> builder.isNull(name, type);
                    case Call.EQUAL, Call.IN ->
                        type == PredicateLeaf.Type.TIMESTAMP
                                ? null
                                : builder -> builder.in(name, type, values.toArray());
                    case "<" -> builder -> builder.lessThan(name, type, values.get(0));
                    case "<=" -> builder -> builder.lessThanEquals(name, type, values.get(0));
                    case ">" ->
                        builder -> builder.startNot()
                                .lessThanEquals(name, type, values.get(0))
                                .end();
                    case ">=" ->
                        builder -> builder.startNot()
                                .lessThan(name, type, values.get(0))
                                .end();
                    default -> null;
                });
    }

    private static Optional<Term> nearTimestamp(String function, String name, Instant time) {
        PredicateLeaf.Type type = PredicateLeaf.Type.TIMESTAMP;
        Timestamp earliest = Timestamp.from(time.minus(TIMESTAMP_MARGIN));
        Timestamp latest = Timestamp.from(time.plus(TIMESTAMP_MARGIN));
        return Optional.ofNullable(
                switch (function) {
                    case Call.EQUAL -> builder -> builder.between(name, type, earliest, latest);
                    case "<", "<=" -> builder -> builder.lessThan(name, type, latest);
                    case ">", ">=" ->
                        builder -> builder.startNot()
                                .lessThan(name, type, earliest)
                                .end();
                    default -> null;
                });
    }

    private static Optional<PredicateLeaf.Type> leafType(Type type) {
        return Optional.ofNullable(
                switch (type.kind()) {
                    case TINYINT, SMALLINT, INT, BIGINT -> PredicateLeaf.Type.LONG;
                    case DECIMAL -> PredicateLeaf.Type.DECIMAL;
                    case STRING, VARCHAR -> PredicateLeaf.Type.STRING;
                    case DATE -> PredicateLeaf.Type.DATE;
                    case TIMESTAMP -> PredicateLeaf.Type.TIMESTAMP;
                    default -> null;
                });
    }

    private static Optional<Object> searchValue(Expression operand) {
        Object value = operand instanceof Literal literal ? literal.value() : null;
        if (value instanceof String text) {
            // Writers order strings by their bytes and the reader by Java's characters. They agree on how ASCII
            // compares.
            return Optional.<Object>of(text).filter(unused -> text.chars().allMatch(unit -> unit < 0x80));
        }
        if (value instanceof LocalDate day) {
            // ORC takes the day as midnight in this machine's zone, and a few zones have skipped a day.
            Date midnight = Date.valueOf(day);
            return Optional.<Object>of(midnight)
                    .filter(unused ->
                            day.isAfter(GREGORIAN) && midnight.toLocalDate().equals(day));
        }
        if (value instanceof LocalDateTime time) {
            return Optional.<Object>of(time.toInstant(ZoneOffset.UTC)).filter(unused -> time.getYear() > 1970);
        }
        if (value instanceof BigDecimal number) {
            return Optional.ofNullable(HiveDecimal.create(number, false)).map(HiveDecimalWritable::new);
        }
        return Optional.ofNullable(value).filter(Long.class::isInstance);
    }
}
