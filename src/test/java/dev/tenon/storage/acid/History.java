package dev.tenon.storage.acid;

import dev.tenon.storage.Fixtures;
import dev.tenon.storage.table.Committed;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;

/**
 * A random life of one partition: writes that commit, abort or stay open, compactions, and a cleaner. It keeps the rows by what each
 * statement means, never by looking at folders, and writes the files with ORC's own writer.
 */
final class History {
    private static final String ROW = "struct<v:bigint>";
    private static final String EVENT =
            "struct<operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint,row:"
                    + ROW + ">";
    private static final Comparator<Event> ORDER = Comparator.comparingLong(Event::write)
            .thenComparingInt(Event::writer)
            .thenComparingLong(Event::row);

    record Event(boolean deletes, long write, int writer, long row, long maker, long value) {
        int bucket() {
            return writer >> 16 & 0xfff;
        }
    }

    private final Path root;
    private final Random random;
    private final List<Long> open = new ArrayList<>();
    private final List<Long> aborted = new ArrayList<>();
    private final List<Long> unfinishedCompactions = new ArrayList<>();

    /** By write, the committed rows after it. */
    private final NavigableMap<Long, List<Event>> states = new TreeMap<>();

    /** Those of all deltas, committed or not. */
    private final List<Event> log = new ArrayList<>();

    /** The folders that a committed base has replaced. */
    private final Set<String> obsolete = new HashSet<>();

    /** By the name of a folder or an original file, its last write. */
    private final Map<String, Long> written = new HashMap<>();

    private long write;
    private long transaction;
    private long base;
    private long compacted;
    private long values;

    History(Path root, Random random) throws IOException {
        this.root = root;
        this.random = random;
        Files.createDirectories(root);
        states.put(0L, random.nextBoolean() ? load("", 0) : List.of());
    }

    Horizon horizon() {
        return new Horizon(
                new Committed(transaction, unfinishedCompactions, List.of()), new Committed(write, open, aborted));
    }

    List<Event> rows() {
        return states.lastEntry().getValue();
    }

    long values() {
        return values;
    }

    /** Once a snapshot is {@code held}, the cleaner waits. */
    void step(boolean held) throws IOException {
        int choice = random.nextInt(14);
        if (choice < 10) {
            change(choice);
        } else if (choice < 13) {
            compact(choice == 10, !held && random.nextInt(3) == 0);
        } else if (!held) {
            obsolete.stream()
                    .filter(name -> random.nextBoolean())
                    .forEach(name -> FileUtil.fullyDelete(root.resolve(name).toFile()));
        }
    }

    private void change(int choice) throws IOException {
        write++;
        transaction++;
        int fate = random.nextInt(10);
        List<Event> rows = new ArrayList<>(rows());
        String delta = "delta_%07d_%07d_".formatted(write, write);
        if (choice == 0) {
            String name = "base_%07d".formatted(write);
            rows = random.nextBoolean() ? store(name, fresh(0)) : load(name, 0);
        } else if (choice == 1) {
            rows.addAll(logged(load(delta + "0002", 2)));
        } else if (choice == 2) {
            stream(rows);
            return;
        } else {
            if (choice >= 5) {
                double share = random.nextInt(3) == 0 ? 0.002 : random.nextDouble();
                Set<Event> gone =
                        rows.stream().filter(row -> random.nextDouble() < share).collect(Collectors.toSet());
                rows.removeAll(gone);
                logged(store(
                        "delete_" + delta + "0000",
                        gone.stream()
                                .map(row -> new Event(true, row.write(), row.writer(), row.row(), write, 0))
                                .toList()));
            }
            for (int statement = 0; choice < 8 && statement < 1 + choice % 2; statement++) {
                rows.addAll(logged(store(delta + "%04d".formatted(statement), fresh(statement))));
            }
        }
        if (fate < 3) {
            (fate == 0 ? open : aborted).add(write);
            return;
        }
        states.put(write, rows);
        if (choice == 0) {
            replaceThrough(write, "base_%07d".formatted(write));
        }
    }

    /** A batch of three transactions in one file: one aborted, one committed, and one whose bytes are still arriving. */
    private void stream(List<Event> rows) throws IOException {
        String name = "delta_%07d_%07d".formatted(write, write + 2);
        List<Event> events = new ArrayList<>(fresh(0));
        aborted.add(write++);
        List<Event> committed = fresh(0);
        events.addAll(committed);
        rows.addAll(committed);
        states.put(write++, rows);
        logged(store(name, events));
        if (random.nextBoolean()) {
            aborted.add(write);
            return;
        }
        open.add(write);
        try (Stream<Path> files = Files.list(root.resolve(name))) {
            for (Path file : files.toList()) {
                Files.write(
                        Path.of(file + "_flush_length"),
                        ByteBuffer.allocate(19)
                                .putLong(0)
                                .putLong(Files.size(file))
                                .array());
                Files.write(file, new byte[100], StandardOpenOption.APPEND);
            }
        }
    }

    private void replaceThrough(long last, String by) {
        base = last;
        written.forEach((name, itsLast) -> {
            if (itsLast <= last && !name.equals(by)) {
                obsolete.add(name);
            }
        });
    }

    /** Hive 3 names no transaction in a folder. */
    private void compact(boolean major, boolean asHive3) throws IOException {
        // A compactor leaves a streaming batch alone until all of it is decided.
        long last = open.isEmpty()
                ? write
                : open.get(0)
                        - (written.containsKey("delta_%07d_%07d".formatted(open.get(0) - 2, open.get(0))) ? 3 : 1);
        boolean repeats = last <= Math.max(base + 1, compacted);
        if (last <= base || (repeats && asHive3)) {
            return;
        }
        transaction++;
        boolean finishes = asHive3 || random.nextInt(4) > 0;
        String suffix = asHive3 ? "" : "_v%07d".formatted(transaction);
        // An unfinished one has lost some rows.
        Predicate<Event> done = event -> finishes || random.nextBoolean();
        if (major) {
            String name = "base_%07d".formatted(last) + suffix;
            store(name, states.floorEntry(last).getValue().stream().filter(done).toList());
            written.put(name, last);
            if (asHive3) {
                Files.writeString(
                        root.resolve(name + "/_metadata_acid"),
                        "{\"thisFileVersion\":\"0\",\"dataFormat\":\"compacted\"}");
            }
            if (finishes) {
                replaceThrough(last, name);
            }
        } else {
            for (boolean deletes : new boolean[] {false, true}) {
                String name = (deletes ? "delete_" : "") + "delta_%07d_%07d".formatted(base + 1, last) + suffix;
                if (!written.containsKey(name)) {
                    store(
                            name,
                            log.stream()
                                    .filter(event ->
                                            event.deletes() == deletes && event.maker() > base && event.maker() <= last)
                                    .filter(done)
                                    .toList());
                    written.put(name, last);
                }
            }
        }
        if (finishes) {
            compacted = last;
        } else {
            unfinishedCompactions.add(transaction);
        }
    }

    private List<Event> logged(List<Event> events) {
        log.addAll(events);
        return events;
    }

    private int someRows() {
        return random.nextInt(4) == 0 ? random.nextInt(3500) : random.nextInt(20);
    }

    private List<Event> fresh(int statement) {
        List<Event> events = new ArrayList<>();
        for (int bucket = 0; bucket < 2; bucket++) {
            for (int row = 0, count = someRows(); row < count; row++) {
                events.add(new Event(false, write, 1 << 29 | bucket << 16 | statement, row, write, values++));
            }
        }
        return events;
    }

    /** Files without ids. The tenth copy comes before the second. */
    private List<Event> load(String folder, int statement) throws IOException {
        List<Event> all = new ArrayList<>();
        for (int bucket = 0; bucket < 2; bucket++) {
            long row = 0;
            for (String copy : List.of("", "_copy_10", "_copy_2")) {
                List<Event> events = new ArrayList<>();
                for (int left = someRows(); left > 0; left--) {
                    events.add(new Event(false, write, 1 << 29 | bucket << 16 | statement, row++, write, values++));
                }
                String name = "%06d_0".formatted(bucket) + copy;
                writeFile(root.resolve(folder).resolve(name), ROW, events);
                written.put(folder.isEmpty() ? name : folder, write);
                all.addAll(events);
            }
        }
        return all;
    }

    private List<Event> store(String folder, List<Event> events) throws IOException {
        Files.createDirectories(root.resolve(folder));
        written.put(folder, write);
        for (Map.Entry<Integer, List<Event>> bucket : events.stream()
                .sorted(ORDER)
                .collect(Collectors.groupingBy(Event::bucket))
                .entrySet()) {
            writeFile(
                    root.resolve(folder)
                            .resolve("bucket_%05d".formatted(bucket.getKey()) + (random.nextBoolean() ? "_0" : "")),
                    EVENT,
                    bucket.getValue());
        }
        return events;
    }

    private static void writeFile(Path file, String type, List<Event> events) throws IOException {
        TypeDescription schema = TypeDescription.fromString(type);
        OrcFile.WriterOptions options = OrcFile.writerOptions(Fixtures.CONFIGURATION)
                .fileSystem(FileSystem.getLocal(Fixtures.CONFIGURATION).getRaw())
                .setSchema(schema)
                .compress(CompressionKind.NONE)
                .bufferSize(4096)
                .rowIndexStride(1000);
        try (Writer writer = OrcFile.createWriter(new org.apache.hadoop.fs.Path(file.toUri()), options)) {
            VectorizedRowBatch batch = schema.createRowBatch(2300);
            for (Event event : events) {
                int row = batch.size++;
                ColumnVector value = batch.cols[0];
                if (!type.equals(ROW)) {
                    long[] envelope = {
                        event.deletes() ? 2 : 0, event.write(), event.writer(), event.row(), event.maker()
                    };
                    for (int column = 0; column < envelope.length; column++) {
                        ((LongColumnVector) batch.cols[column]).vector[row] = envelope[column];
                    }
                    batch.cols[5].noNulls &= !event.deletes();
                    batch.cols[5].isNull[row] = event.deletes();
                    value = ((StructColumnVector) batch.cols[5]).fields[0];
                }
                ((LongColumnVector) value).vector[row] = event.value();
                if (batch.size == batch.getMaxSize()) {
                    writer.addRowBatch(batch);
                    writer.writeIntermediateFooter();
                    batch.reset();
                }
            }
            writer.addRowBatch(batch);
        }
    }

    static void writeEvents(Path file, List<Event> events) throws IOException {
        writeFile(file, EVENT, events);
    }
}
