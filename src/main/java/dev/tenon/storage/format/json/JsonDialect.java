package dev.tenon.storage.format.json;

import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.storage.format.text.line.BatchLimit;
import dev.tenon.storage.format.text.line.Dialect;
import dev.tenon.storage.format.text.line.Failures;
import dev.tenon.storage.format.text.line.Line;
import dev.tenon.storage.format.text.line.LineBuffer;
import dev.tenon.storage.format.text.line.LineFormat;
import dev.tenon.storage.format.text.line.Lines;
import dev.tenon.storage.format.text.line.RowSpelling;
import dev.tenon.storage.table.Oddities;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A row as a JSON object, with a key for each column. */
record JsonDialect(List<Field> columns, JsonRules rules, LineFormat lines) implements Dialect {
    static Dialect of(List<Field> columns, Map<String, String> properties, @Nullable Configuration reading) {
        JsonRules rules = JsonRules.of(properties);
        for (Field column : columns) {
            if (column.type().anyPart(JsonDialect::hasNoSpelling)) {
                throw TenonException.usage("Column " + column.name() + " is of type " + column.type()
                        + ", but JSON has no unions, and no maps with nested keys. Declare it as a string.");
            }
        }
        if (Type.struct(columns)
                .anyPart(type -> type.kind() == Type.Kind.STRUCT && sharesKey(type.children(), rules))) {
            throw TenonException.usage(
                    "Two columns, or two members of a struct, would have the same key in JSON. Give each a name"
                            + " or a mapping of its own.");
        }
        return new JsonDialect(columns, rules, LineFormat.of(properties, reading));
    }

    private static boolean hasNoSpelling(Type type) {
        return type.kind() == Type.Kind.UNION
                || (type.kind() == Type.Kind.MAP
                        && type.children().get(0).type().isNested());
    }

    private static boolean sharesKey(List<Field> fields, JsonRules rules) {
        return fields.stream().map(rules::keyOf).map(rules::folded).distinct().count() < fields.size();
    }

    @Override
    public boolean isBlank(Line line) {
        return line.isBlank() && !rules.emptyLineIsRow();
    }

    @Override
    public Batch sample(BytesVector text, String path) {
        JsonRows rows =
                new JsonRows(this, IntStream.range(0, columns.size()).boxed().toList(), new Failures(path));
        IntStream.range(0, text.size()).forEach(row -> rows.add(Line.of(text, row)));
        return rows.take();
    }

    @Override
    public RowParser parser(Lines source, List<Integer> positions, int batchRows) {
        Failures failures = new Failures(source.file().path());
        JsonRows rows = new JsonRows(this, positions, failures);
        BatchLimit limit = BatchLimit.of(positions.stream().map(columns::get).toList(), batchRows);
        return new RowParser() {
            @Override
            public Batch next() throws IOException {
                source.forEachRow(limit, line -> {
                    Optional<String> trouble = rows.add(line);
                    if (trouble.isPresent()) {
                        String start = Spelling.quoted(line.beginning());
                        throw TenonException.data(
                                "Line " + source.number() + " of "
                                        + source.file().path() + ", which starts " + start + ", " + trouble.get(),
                                null);
                    }
                });
                return rows.take();
            }

            @Override
            public Oddities oddities() {
                return failures.oddities();
            }
        };
    }

    @Override
    public RowSpelling spelling(LineBuffer line) {
        return new JsonSpelling(this, line);
    }
}
