package dev.tenon.storage.format.text;

import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.storage.format.schema.JavaText;
import dev.tenon.storage.format.text.line.BatchLimit;
import dev.tenon.storage.format.text.line.Dialect;
import dev.tenon.storage.format.text.line.Failures;
import dev.tenon.storage.format.text.line.Line;
import dev.tenon.storage.format.text.line.LineBuffer;
import dev.tenon.storage.format.text.line.LineFormat;
import dev.tenon.storage.format.text.line.Lines;
import dev.tenon.storage.format.text.line.RowSpelling;
import dev.tenon.storage.format.text.line.TextColumn;
import dev.tenon.storage.table.Oddities;
import dev.tenon.value.Words;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Hive's {@code RegexSerDe}: each group of a regular expression is a column. */
record RegexDialect(List<Field> columns, Pattern pattern, LineFormat lines) implements Dialect {
    private static final String REGEX = "input.regex";

    static RegexDialect of(List<Field> columns, Map<String, String> properties, Configuration reading) {
        String regex = properties.get(REGEX);
        if (regex == null) {
            throw TenonException.usage(
                    "The RegexSerDe needs the property " + REGEX + ", with a group for each column.");
        }
        if (columns.stream().anyMatch(column -> column.type().isNested())) {
            throw TenonException.usage(
                    "The RegexSerDe cannot give arrays, maps or structs. Declare such columns as string.");
        }
        boolean anyCase = Boolean.parseBoolean(properties.get("input.regex.case.insensitive"));
        Pattern pattern;
        try {
            pattern = Pattern.compile(regex, anyCase ? Pattern.DOTALL | Pattern.CASE_INSENSITIVE : Pattern.DOTALL);
        } catch (PatternSyntaxException malformed) {
            throw TenonException.usage(
                    REGEX + " is no regular expression: " + TenonException.firstLine(malformed) + ".");
        }
        int groups = pattern.matcher("").groupCount();
        if (groups != columns.size()) {
            throw TenonException.usage(REGEX + " has " + Units.count(groups, "group") + ", but its table has "
                    + Units.count(columns.size(), "column") + ". Write (?: to start a group that is no column.");
        }
        return new RegexDialect(columns, pattern, LineFormat.of(properties, reading));
    }

    @Override
    public boolean isBlank(Line line) {
        return line.isBlank() && !pattern.matcher(line.text()).matches();
    }

    @Override
    public Batch sample(BytesVector text, String path) {
        Groups groups = new Groups(IntStream.range(0, columns.size()).boxed().toList(), text.size(), path);
        IntStream.range(0, text.size()).forEach(row -> groups.add(Line.of(text, row)));
        return groups.batch(new Failures(path));
    }

    @Override
    public RowParser parser(Lines source, List<Integer> positions, int batchRows) {
        BatchLimit limit = BatchLimit.of(columns, batchRows);
        Failures failures = new Failures(source.file().path());
        return new RowParser() {
            @Override
            public Batch next() throws IOException {
                Groups groups =
                        new Groups(positions, limit.rows(), source.file().path());
                source.forEachRow(limit, line -> {
                    if (!groups.add(line)) {
                        failures.note(Oddities.Kind.UNMATCHED, line);
                    }
                });
                return groups.batch(failures);
            }

            @Override
            public Oddities oddities() {
                return failures.oddities();
            }
        };
    }

    @Override
    public RowSpelling spelling(LineBuffer line) {
        throw new UnsupportedOperationException("A regular expression cannot spell rows");
    }

    /** The wanted groups of the lines of a batch. */
    private final class Groups {
        private final List<Integer> positions;
        private final String path;
        private final List<TextColumn> texts;
        private final boolean[] unmatched;
        private int rows;

        Groups(List<Integer> positions, int mostRows, String path) {
            this.positions = positions;
            this.path = path;
            texts = Stream.generate(TextColumn::new).limit(positions.size()).toList();
            unmatched = new boolean[mostRows];
        }

        boolean add(Line line) {
            Matcher matcher = pattern.matcher(line.text());
            boolean matches = matches(matcher, line);
            for (int index = 0; index < texts.size(); index++) {
                texts.get(index).add(matches ? matcher.group(positions.get(index) + 1) : null);
            }
            unmatched[rows++] = !matches;
            return matches;
        }

        private boolean matches(Matcher matcher, Line line) {
            try {
                return matcher.matches();
            } catch (StackOverflowError tooDeep) {
                throw TenonException.data(
                        path + " has a line that is too long for " + REGEX + ", which starts "
                                + Spelling.quoted(line.beginning())
                                + ". Repeat a class such as [ab]*, and not a group such as (a|b)*.",
                        null);
            }
        }

        Batch batch(Failures failures) {
            List<Vector> vectors = new ArrayList<>();
            for (int index = 0; index < texts.size(); index++) {
                Field column = columns.get(positions.get(index));
                BytesVector text = texts.get(index).build();
                vectors.add(failures.note(text, convert(text, column.type()), column.name()));
            }
            return new Batch(rows, vectors);
        }

        /** Hive leaves this to Java, for which every text but true is false. */
        private Vector convert(BytesVector text, Type type) {
            if (type.kind() != Type.Kind.BOOLEAN) {
                return JavaText.parse(text, type);
            }
            return Words.compute(
                    rows, Arrays.copyOf(unmatched, rows), row -> Words.of(Boolean.parseBoolean(text.textAt(row))));
        }
    }
}
