package dev.tenon.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;

/** The tables of W3 and W4 at ten times the size. Apache ORC's writer makes them, since Spark would take too long. */
final class TenfoldTables {
    /** Ten times the files, so that each is as large as one of Spark's. */
    private static final int FILES = 4 * TenfoldRows.FACTOR;

    private final Path folder;
    private final TenfoldRows rows;
    private final Map<Workload, Digest> digests = new EnumMap<>(Workload.class);

    TenfoldTables(Workspace workspace) {
        this.folder = workspace.data().resolve("tenfold");
        this.rows = new TenfoldRows(workspace.scale());
    }

    /** Makes those that are not there yet. */
    List<OrcTable> tables(Workload workload) {
        boolean hot = isHot(workload);
        return List.of(
                table(
                        workload.tables().get(0),
                        TenfoldRows.EVENTS,
                        rows.events(),
                        (batch, number) -> rows.addEvent(batch, number, hot)),
                table("users", TenfoldRows.USERS, rows.users(), rows::addUser));
    }

    Digest joined(Workload workload) {
        return digests.computeIfAbsent(
                workload,
                key -> IntStream.range(0, FILES)
                        .parallel()
                        .mapToObj(part -> rows.joined(
                                start(rows.events(), part), start(rows.events(), part + 1), isHot(workload)))
                        .reduce(Digest.EMPTY, Digest::plus));
    }

    private static boolean isHot(Workload workload) {
        return switch (workload) {
            case W3 -> false;
            case W4 -> true;
            default -> throw new IllegalArgumentException(workload + " has no tenfold tables");
        };
    }

    /** The table appears whole or not at all, since one that exists is never made again. */
    private OrcTable table(String name, String schema, long count, ObjLongConsumer<VectorizedRowBatch> addRow) {
        OrcTable table = new OrcTable(folder.resolve(name));
        if (!table.exists()) {
            System.err.println("Making " + name + " in " + folder + " ...");
            Path unfinished = folder.resolve("unfinished-" + name);
            IntStream.range(0, FILES)
                    .parallel()
                    .forEach(part -> write(
                            unfinished.resolve("part-%05d.orc".formatted(part)),
                            schema,
                            start(count, part),
                            start(count, part + 1),
                            addRow));
            try {
                Files.move(unfinished, table.directory());
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return table;
    }

    private static long start(long count, int part) {
        return count * part / FILES;
    }

    private static void write(
            Path file, String schema, long from, long to, ObjLongConsumer<VectorizedRowBatch> addRow) {
        Configuration configuration = new Configuration();
        OrcConf.DICTIONARY_IMPL.setString(configuration, "hash");
        TypeDescription type = TypeDescription.fromString(schema);
        VectorizedRowBatch batch = type.createRowBatchV2();
        try (Writer writer = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(file.toUri()),
                OrcFile.writerOptions(configuration)
                        .setSchema(type)
                        .compress(CompressionKind.ZSTD)
                        .overwrite(true)
                        .fileSystem(FileSystem.getLocal(configuration).getRaw()))) {
            for (long number = from; number < to; number++) {
                addRow.accept(batch, number);
                if (batch.size == batch.getMaxSize() || number == to - 1) {
                    writer.addRowBatch(batch);
                    batch.reset();
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
