package dev.tenon.storage;

import static dev.tenon.common.TenonException.Category.DATA;
import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.qualified;
import static dev.tenon.storage.Fixtures.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Casts;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.TableWriter;
import dev.tenon.storage.format.text.CsvDialect;
import dev.tenon.storage.format.text.TextFileFormat;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever is written as text or CSV is read back as the same rows, or is refused. */
class TextGivesBackTest {
    private static final int TABLES = Integer.getInteger("tenon.text.tables", 800);

    private static final List<Type> SCALARS = List.of(
            Type.BOOLEAN,
            Type.TINYINT,
            Type.SMALLINT,
            Type.INT,
            Type.BIGINT,
            Type.FLOAT,
            Type.DOUBLE,
            Type.decimal(5, 2),
            Type.decimal(38, 10),
            Type.STRING,
            Type.varchar(3),
            Type.character(4),
            Type.BINARY,
            Type.DATE,
            Type.TIMESTAMP,
            Type.INSTANT.inZone(ZoneId.of("America/New_York")));

    /** A character for each byte. Among them are a byte-order mark, bytes that are not UTF-8, and the starts of other formats. */
    private static final List<String> PIECES = List.of(
            "",
            "a",
            "n",
            "r",
            "N",
            " ",
            ",",
            ";",
            ":",
            "|",
            "\t",
            "\1",
            "\2",
            "\3",
            "\4",
            "\0",
            "\n",
            "\r",
            "\r\n",
            "\\",
            "\"",
            "'",
            "\\N",
            "NA",
            "null",
            "0",
            "\303\251",
            "\344\270\255",
            "\360\237\230\200",
            "\357\273\277",
            "\377",
            "\200",
            "\376",
            "\037\213\010",
            "PAR1\025",
            "ORC",
            "\377\376a");

    private Random random;

    @TempDir
    Path directory;

    @Test
    void everyTableIsReadBackOrRefused() throws IOException {
        int offered = 0;
        int kept = 0;
        for (int seed = 0; seed < TABLES; seed++) {
            random = new Random(seed * 7919L);
            boolean csv = random.nextInt(3) == 0;
            Map<String, String> properties = csv ? csvDialect() : delimitedDialect();
            List<Field> fields = fields(pick(1, 1, 2, 3), csv ? 0 : 2);
            OutputFormat format = format(fields, properties);
            List<Batch> written = new ArrayList<>();
            List<WrittenFile> parts = new ArrayList<>();
            // A row to a file, so that each is at a start and one refusal does not hide the rest.
            for (int row = 0; row < 4; row++, offered++) {
                Batch batch = new Batch(
                        1, fields.stream().map(field -> value(field.type())).toList());
                Path file = directory.resolve(seed + "-" + row + format.extension());
                if (tryToWrite(file, format, List.of(batch))) {
                    assertReadBack(file, format, List.of(batch), seed);
                    written.add(batch);
                    parts.add(new WrittenFile(qualified(file), List.of(), 0, 1, Files.size(file)));
                }
            }
            kept += written.size();
            if (written.size() > 1) {
                Path all = directory.resolve(seed + "-all" + format.extension());
                if (format.largestConcatenation() > 0 && random.nextBoolean()) {
                    TableWriter.concatenate(format, parts, qualified(all), CONFIGURATION);
                } else {
                    Fixtures.write(qualified(all), format, List.of(Batch.concatenate(written)));
                }
                assertReadBack(all, format, written, seed);
            }
        }
        assertThat(kept).as("rows that were not refused").isBetween(offered * 6 / 10, offered - 50);
    }

    private static boolean tryToWrite(Path file, OutputFormat format, List<Batch> rows) throws IOException {
        try {
            Fixtures.write(qualified(file), format, rows);
            return true;
        } catch (TenonException refusal) {
            assertThat(refusal.category()).isEqualTo(DATA);
            assertThat(refusal.getMessage()).matches("(?s).*a value of column c\\d .+\\. .+ORC\\.");
            assertThat(file).doesNotExist();
            return false;
        }
    }

    private static void assertReadBack(Path file, OutputFormat format, List<Batch> rows, int seed) throws IOException {
        Table table = Fixtures.table(file, TextFileFormat.NAME, format.fields(), format.properties());
        Chunk whole =
                Fixtures.chunk(table, qualified(file), Files.size(file), 0, Files.size(file), 1, List.of(), List.of());
        List<Integer> all = IntStream.range(0, format.fields().size()).boxed().toList();
        assertThat(exactly(format.fields(), Fixtures.batches(table, all, List.of(whole), 3)))
                .as(() -> "table " + seed + " " + format + " in " + file)
                .isEqualTo(exactly(format.fields(), rows));
    }

    /** With strings as their bytes, which decoding would blur. */
    private static List<List<Object>> exactly(List<Field> fields, List<Batch> batches) {
        return Fixtures.rows(
                fields.stream().map(TextGivesBackTest::withBinaries).toList(), batches);
    }

    private static Field withBinaries(Field field) {
        Type type = field.type();
        List<Field> children =
                type.children().stream().map(TextGivesBackTest::withBinaries).toList();
        return new Field(
                field.name(),
                type.isText() ? Type.BINARY : new Type(type.kind(), type.precision(), type.scale(), children));
    }

    private OutputFormat format(List<Field> fields, Map<String, String> properties) {
        Settings settings = new Settings(
                random.nextInt(12) > 0
                        ? Map.of()
                        : Map.of(
                                Settings.COMPRESS_OUTPUT.name(),
                                "true",
                                Settings.OUTPUT_CODEC.name(),
                                pick("gzip", "deflate", "snappy", "lz4", "zstandard")));
        return OutputFormat.of(fields, TextFileFormat.NAME, properties, settings, CONFIGURATION);
    }

    private Map<String, String> lineDialect() {
        Map<String, String> properties = new HashMap<>();
        sometimes(3, properties, "serialization.null.format", "", " ", "NA", "null", "0", "N,", "\\", "\"", "\n");
        sometimes(6, properties, "skip.header.line.count", "1", "3");
        sometimes(6, properties, "skip.footer.line.count", "1", "2");
        sometimes(6, properties, "textinputformat.record.delimiter", "|", "||", "\n", "\r\n", "a;");
        sometimes(8, properties, "serialization.encoding", "ISO-8859-1", "GBK", "US-ASCII");
        return properties;
    }

    private Map<String, String> delimitedDialect() {
        Map<String, String> properties = lineDialect();
        String high = properties.containsKey("serialization.encoding") ? "4" : "-2";
        sometimes(2, properties, "field.delim", ",", ",", "\t", " ", "|", "-", "n", "N", "\n", "0", high);
        sometimes(2, properties, "collection.delim", ",", ";", ";", "|", ":", ".", " ");
        sometimes(2, properties, "mapkey.delim", ":", ":", ";", "=");
        sometimes(2, properties, "escape.delim", "\\", "\\", "\\", "", "\"", ",", "n", high);
        sometimes(6, properties, "serialization.last.column.takes.rest", "true");
        sometimes(6, properties, "hive.serialization.decode.binary.as.base64", "false");
        sometimes(6, properties, "timestamp.formats", "millis", "yyyy-dd-MM HH:mm:ss,iso8601");
        if (random.nextInt(5) == 0) {
            properties.put(Table.SERDE, "org.apache.hadoop.hive.serde2.MultiDelimitSerDe");
            properties.put("field.delim", pick("||", ", ", "\t\t", "a", "\\N"));
        }
        return properties;
    }

    private Map<String, String> csvDialect() {
        Map<String, String> properties = lineDialect();
        properties.put(Table.SERDE, CsvDialect.SERDE);
        sometimes(2, properties, "separatorChar", ";", "\t", " ", "|", "-");
        sometimes(3, properties, "quoteChar", "'", "a");
        sometimes(3, properties, "escapeChar", "\"", "'", "n");
        sometimes(3, properties, "applyQuotesToAll", "false");
        return properties;
    }

    private void sometimes(int oneIn, Map<String, String> properties, String name, String... values) {
        if (random.nextInt(oneIn) == 0) {
            properties.put(name, pick(values));
        }
    }

    private List<Field> fields(int count, int depth) {
        return IntStream.range(0, count)
                .mapToObj(index -> new Field("c" + index, type(depth)))
                .toList();
    }

    private Type type(int depth) {
        return switch (depth == 0 ? -1 : random.nextInt(8)) {
            case 0 -> Type.array(type(depth - 1));
            case 1 -> Type.map(type(0), type(depth - 1));
            case 2 -> Type.struct(fields(pick(1, 2), depth - 1));
            case 3 -> Type.union(List.of(type(depth - 1), type(0)));
            default -> random.nextBoolean() ? Type.STRING : SCALARS.get(random.nextInt(SCALARS.size()));
        };
    }

    /** A vector of one row. */
    private Vector value(Type type) {
        if (random.nextInt(7) == 0) {
            return Vectors.allNull(type, 1);
        }
        return switch (type.kind()) {
            case ARRAY, MAP -> {
                List<Vector> items = new ArrayList<>(List.of(Vectors.allNull(type.elementType(), 0)));
                Stream.generate(() ->
                                type.kind() == Type.Kind.MAP ? struct(type.elementType()) : value(type.elementType()))
                        .limit(random.nextInt(4))
                        .forEach(items::add);
                yield new ListVector(Vectors.concatenate(items), slice(items.size() - 1), null);
            }
            case STRUCT -> struct(type);
            case UNION -> {
                List<Vector> members = new ArrayList<>(struct(type).members());
                members.set(0, new LongVector(new long[] {random.nextInt(2)}, null));
                yield new StructVector(1, members, null);
            }
            case STRING, VARCHAR, CHAR, BINARY -> {
                StringBuilder text = new StringBuilder();
                random.ints(random.nextInt(4), 0, PIECES.size()).forEach(index -> text.append(PIECES.get(index)));
                Vector bytes = new BytesVector(text.toString().getBytes(ISO_8859_1), slice(text.length()), null);
                yield type.isText() ? Casts.cast(bytes, Type.STRING, type) : bytes;
            }
            default -> Values.toRow(type, scalar(type));
        };
    }

    private static long[] slice(int length) {
        return new long[] {Slices.of(0, length)};
    }

    private StructVector struct(Type type) {
        return new StructVector(1, type.memberTypes().stream().map(this::value).toList(), null);
    }

    private Object scalar(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case BIGINT -> pick(0L, Long.MIN_VALUE, Long.MAX_VALUE);
            case FLOAT -> pick(Double.NaN, -0.0, (double) Float.MIN_VALUE, (double) random.nextFloat());
            case DOUBLE ->
                pick(Double.NaN, Double.NEGATIVE_INFINITY, Double.MAX_VALUE, 0.0, -0.0, random.nextGaussian());
            case DECIMAL -> BigDecimal.valueOf(pick(0, -1, 99_999, 100), type.scale());
            case DATE -> LocalDate.of(year(), 10, 10);
            // In New York, these two are at the same time of day.
            case TIMESTAMP, INSTANT -> LocalDateTime.of(year(), 11, 1, pick(5, 6), 30, 0, pick(0, 1, 120_000_000));
            default -> pick(0L, -128L, 127L);
        };
    }

    private int year() {
        return pick(2020, 2020, 2020, 1582, 1, 0, -1, 9999, 10_000);
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
