package dev.tenon.storage.format;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Files that the user's own jars read and write. Those that have no word in STORED AS go by their three classes. */
public record BridgedFormat(String name, FormatNames names) implements FileFormat {
    private static final String IO = "org.apache.hadoop.hive.ql.io.";
    private static final String SERDES = "org.apache.hadoop.hive.serde2.";
    private static final String OVER = " over ";
    private static final String INTO = " into ";

    static final List<BridgedFormat> NAMED = List.of(
            named(
                    "Avro",
                    List.of(Storage.AVRO, "AVROFILE"),
                    List.of(SERDES + "avro.AvroSerDe"),
                    IO + "avro.AvroContainerInputFormat",
                    Set.of(IO + "avro.AvroContainerOutputFormat")),
            named(
                    "RCFile",
                    List.of("RCFILE"),
                    List.of(SERDES + "columnar.LazyBinaryColumnarSerDe", SERDES + "columnar.ColumnarSerDe"),
                    IO + "RCFileInputFormat",
                    Set.of(IO + "RCFileOutputFormat")),
            named(
                    "SequenceFile",
                    List.of("SEQUENCEFILE"),
                    List.of(SERDES + "lazy.LazySimpleSerDe"),
                    "org.apache.hadoop.mapred.SequenceFileInputFormat",
                    Set.of(IO + "HiveSequenceFileOutputFormat", "org.apache.hadoop.mapred.SequenceFileOutputFormat")));

    private static BridgedFormat named(
            String noun, List<String> words, List<String> serDes, String input, Set<String> outputs) {
        return new BridgedFormat(words.get(0), new FormatNames(noun, List.of(noun), words, serDes, input, outputs));
    }

    public static BridgedFormat of(String serDe, String inputFormat, String outputFormat) {
        for (String className : List.of(serDe, inputFormat, outputFormat)) {
            if (className.isEmpty() || className.contains(" ")) {
                throw TenonException.usage("'" + className + "' cannot be the name of a Java class. Correct it.");
            }
        }
        return new BridgedFormat(
                serDe + OVER + inputFormat + INTO + outputFormat,
                new FormatNames(
                        "files of " + inputFormat,
                        List.of(),
                        List.of(),
                        List.of(serDe),
                        inputFormat,
                        Set.of(outputFormat)));
    }

    /** The one that {@link #of} gives this name. */
    static Optional<FileFormat> parse(String name) {
        String[] classes = name.split(OVER + "|" + INTO, -1);
        return classes.length == 3 ? Optional.of(of(classes[0], classes[1], classes[2])) : Optional.empty();
    }

    /** Whether any columns that it lists count for nothing. */
    public static boolean leavesColumnsToSerDe(Table table) {
        return (table.columns().isEmpty()
                        || table.properties().containsKey("avro.schema.url")
                        || table.properties().containsKey("avro.schema.literal"))
                && Formats.named(table.format()) instanceof BridgedFormat;
    }

    public static Table withColumnsOfSerDe(Table table, Configuration configuration) {
        List<Field> columns = new BridgedFiles(table, configuration).columns();
        if (columns.isEmpty()) {
            throw TenonException.usage("The SerDe of " + table.name() + " knows of no columns. List them.");
        }
        if (table.bucketing() != null
                && !table.columns().isEmpty()
                && !names(columns).containsAll(table.bucketing().columns())) {
            throw TenonException.usage(
                    "The schema of " + table.name() + " lacks a column of its buckets. Correct one of them.");
        }
        return table.storedAs(new Storage(table.format(), columns, table.properties()));
    }

    private static List<String> names(List<Field> columns) {
        return columns.stream().map(Field::name).toList();
    }

    /** Fails unless its classes are at hand, and take the table. No file of it is opened. */
    public static void requireClasses(Table table, Configuration configuration) {
        new BridgedFiles(table, configuration).columns();
    }

    @Override
    public boolean obeys(String setting) {
        return setting.startsWith("hive.io.rcfile.") || setting.startsWith("hive.avro.");
    }

    @Override
    public List<FileContents> inspect(Table table, List<DataFile> files, Configuration configuration)
            throws IOException {
        return files.isEmpty() ? List.of() : new BridgedFiles(table, configuration).inspect(files);
    }

    @Override
    public FormatReader reader(TableScan scan, List<Chunk> chunks, int batchRows, Configuration configuration)
            throws IOException {
        return new BridgedReader(new BridgedFiles(scan.table(), configuration), scan.positions(), chunks, batchRows);
    }

    @Override
    public void checkOutput(List<Field> fields, Map<String, String> properties) {
        if (fields.stream().anyMatch(field -> field.type().holds(Type.Kind.INTERVAL))) {
            throw TenonException.usage("An interval cannot be written to " + names.noun() + ". CAST it to STRING.");
        }
        if (BridgedFiles.hasExtraLines(properties)) {
            throw TenonException.usage(
                    "Writing " + names.noun()
                            + " with header or footer lines is not supported, since readers would skip rows. Write to a table without them.");
        }
    }

    @Override
    public OutputFormat complete(OutputFormat declared, Settings settings, Configuration configuration) {
        return new OutputFormat(
                declared.fields(),
                name,
                declared.properties(),
                filesOf(declared, configuration).extension());
    }

    @Override
    public FormatWriter writer(
            OutputFormat output,
            @Nullable LayoutStamp stamp,
            Path file,
            FSDataOutputStream stream,
            long memoryBytes,
            Configuration configuration)
            throws IOException {
        // An output format makes its file itself.
        stream.close();
        return new BridgedWriter(filesOf(output, configuration), file);
    }

    /** Avro takes the table's name for that of its records. */
    private BridgedFiles filesOf(OutputFormat output, Configuration configuration) {
        return new BridgedFiles(
                new Table("result", "", name, output.fields(), List.of(), output.properties(), null, null),
                configuration);
    }
}
