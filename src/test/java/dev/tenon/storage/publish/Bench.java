package dev.tenon.storage.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.expression.Literal;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Lease;
import dev.tenon.storage.Fixtures;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.text.TextFileFormat;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Names;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Publishes and reads text tables partitioned by day, without running queries. Each file's one row tells who wrote it. */
public final class Bench {
    private static final List<Field> COLUMNS = List.of(new Field("v", Type.STRING));
    private static final List<Field> DAY = List.of(new Field("day", Type.INT));
    private static final OutputFormat TEXT = new OutputFormat(COLUMNS, TextFileFormat.NAME, Map.of());
    private static final Configuration BASE = new Configuration(false);

    /** One insert of a statement, with one file for each of the days. */
    public record Insert(Target target, List<Long> days) {
        public static Insert days(String table, Target.Existing existing, long... days) {
            return new Insert(
                    new Target("simulated:" + table, List.of(), List.of(), DAY, TEXT, null, existing),
                    LongStream.of(days).boxed().toList());
        }

        public static Insert day(String table, Target.Existing existing, long day) {
            return new Insert(
                    new Target(
                            "simulated:" + table,
                            DAY,
                            List.of(new Literal(Type.INT, day)),
                            List.of(),
                            TEXT,
                            null,
                            existing),
                    List.of(day));
        }
    }

    /** A statement whose queries have run. */
    public record Writer(Publication publication, List<Output> outputs) {
        public void publish() {
            try (publication) {
                publication.publish(outputs, (folder, entries) -> {});
            }
        }
    }

    private final FileSystem real;
    private final boolean store;
    private final List<String> warnings = new CopyOnWriteArrayList<>();

    public Bench(FileSystem real, boolean store) {
        this.real = real;
        this.store = store;
    }

    public static Bench onLocalFiles(boolean store) {
        return new Bench(FileSystems.of(new Path("file:/"), BASE), store);
    }

    public Configuration process(Simulated.Fate fate) {
        return Simulated.over(real, store, fate, BASE);
    }

    public Configuration process() {
        return process(new Simulated.Fate());
    }

    /** A process that may change nothing. */
    public Configuration reader() {
        Simulated.Fate fate = new Simulated.Fate();
        fate.refuse(change -> true);
        return process(fate);
    }

    public List<String> warnings() {
        return warnings;
    }

    /** Its appends leave a receipt, by which a writer of the same name knows them. */
    public Writer begin(Configuration process, String name, Insert... inserts) throws IOException {
        Publication publication = Publication.begin(
                Stream.of(inserts).map(Insert::target).toList(),
                List.of(),
                "simulated:/scratch",
                process,
                warnings::add);
        List<Output> outputs = new ArrayList<>();
        for (Insert insert : inserts) {
            List<WrittenFile> files = new ArrayList<>();
            for (long day : insert.days()) {
                String file = publication.directoryFor(insert.target()) + "/" + outputs.size() + "-" + day;
                put(new Path(file).toUri().getPath(), name);
                boolean dynamic = !insert.target().partitionColumns().isEmpty();
                files.add(new WrittenFile(file, dynamic ? List.of(new Literal(Type.INT, day)) : List.of(), 0, 1, 1));
            }
            outputs.add(new Output(insert.target(), files, Optional.of("_receipt-" + name + outputs.size())));
        }
        return new Writer(publication, outputs);
    }

    public void write(String name, Insert... inserts) throws IOException {
        begin(process(), name, inserts).publish();
    }

    /** As another program would. */
    public void put(String file, String row) throws IOException {
        try (OutputStream out = real.create(new Path(file), true)) {
            out.write(row.getBytes(UTF_8));
        }
    }

    /** What a query would read, as each file's day and row. */
    public List<String> read(Configuration process, String table) throws IOException {
        Table definition =
                new Table("t", "simulated:" + table, TextFileFormat.NAME, COLUMNS, DAY, Map.of(), null, null);
        List<String> rows = new ArrayList<>();
        for (Chunk chunk :
                Fixtures.tables().list(definition, Literal.TRUE, process).chunks()) {
            try (InputStream in =
                    real.open(new Path(new Path(chunk.path()).toUri().getPath()))) {
                rows.add(chunk.partitionValues().get(0).value() + " " + new String(in.readAllBytes(), UTF_8));
            }
        }
        return rows.stream().sorted().toList();
    }

    public List<String> read(String table) throws IOException {
        return read(process(), table);
    }

    /** Everything below a directory, hidden or not, by its path from there. */
    public List<String> tree(String directory) throws IOException {
        List<String> paths = new ArrayList<>();
        for (FileStatus entry : Directories.entries(real, new Path(directory))) {
            String name = entry.getPath().getName();
            paths.add(name);
            if (entry.isDirectory()) {
                tree(directory + "/" + name).forEach(inner -> paths.add(name + "/" + inner));
            }
        }
        return paths.stream().sorted().toList();
    }

    /** Makes the writers below a directory look long dead. */
    public void letHoursPass(String directory) throws IOException {
        for (String path : tree(directory)) {
            if (Names.STAGING.matcher(new Path(path).getName()).matches()) {
                letHoursPassFor(directory + "/" + path);
            }
        }
    }

    public void letHoursPassFor(String staging) throws IOException {
        for (Path path : List.of(new Path(staging), new Path(staging, Lease.FILE))) {
            if (real.exists(path)) {
                real.setTimes(path, System.currentTimeMillis() - 2 * Lease.TERM.toMillis(), -1);
            }
        }
    }
}
