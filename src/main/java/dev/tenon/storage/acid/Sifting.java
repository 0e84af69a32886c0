package dev.tenon.storage.acid;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.TenonException;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.format.FileContents;
import dev.tenon.storage.format.Footer;
import dev.tenon.storage.format.Footers;
import dev.tenon.storage.format.orc.OrcEvents;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.layout.BucketNames;
import dev.tenon.storage.layout.Layout;
import dev.tenon.storage.table.Committed;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.FileIdentity;
import dev.tenon.storage.table.RowId;
import dev.tenon.storage.table.Sieve;
import dev.tenon.storage.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Works out from their footers what the files of a full transactional table hold, and which of them have rows that do not count. */
public final class Sifting {
    private static final long INSERT = 0;
    private static final long UPDATE = 1;

    private final Committed writes;
    private final Map<DataFile, OrcEvents.Summary> summaries = new HashMap<>();
    private final Footers footers = new Footers(new OrcFileFormat());
    private final Map<String, Sieve> sieves = new HashMap<>();
    private final List<DataFile> withRows = new ArrayList<>();

    /** A file of deletes, and the writes whose rows they name. */
    private record Deletes(FileIdentity file, OrcEvents.Span writes) {}

    public Sifting(List<Layers> partitions, Committed writes, Configuration configuration) throws IOException {
        this.writes = writes;
        List<DataFile> files = partitions.stream()
                .flatMap(partition -> partition.files().stream())
                .toList();
        Iterator<OrcEvents.Summary> read = Parallel.map(files, file -> OrcEvents.summarize(file, configuration))
                .iterator();
        files.forEach(file -> summaries.put(file, read.next()));
        for (Layers partition : partitions) {
            Map<Integer, List<Deletes>> deletes = deletesByBucket(partition);
            partition.groups().stream()
                    .filter(group -> group.layer().kind() != Layer.Kind.DELETES)
                    .forEach(group -> add(group, deletes));
        }
    }

    private OrcEvents.Summary summaryOf(DataFile file) {
        return requireNonNull(summaries.get(file));
    }

    private static int bucketOf(DataFile file) {
        return BucketNames.bucketOf(Layout.Hash.HIVE_2, file.path());
    }

    /** As in Hive, a file's deletes are those in files of its number, also in a table without buckets. */
    private Map<Integer, List<Deletes>> deletesByBucket(Layers partition) {
        Map<Integer, List<Deletes>> found = new HashMap<>();
        for (Layers.Group group : partition.groups()) {
            for (DataFile file : group.layer().kind() == Layer.Kind.DELETES ? group.files() : List.<DataFile>of()) {
                OrcEvents.Spans events = summaryOf(file).events();
                if (summaryOf(file).rows().rows() > 0 && (events == null || bucketOf(file) == BucketNames.NONE)) {
                    throw TenonException.data(
                            file.path() + " is not a file of Hive's deletes. Move it out of the table.", null);
                }
                if (events != null) {
                    found.computeIfAbsent(bucketOf(file), unused -> new ArrayList<>())
                            .add(new Deletes(file.identity(), events.writes()));
                }
            }
        }
        return found;
    }

    private void add(Layers.Group group, Map<Integer, List<Deletes>> deletes) {
        Layer layer = group.layer();
        Map<Integer, Long> earlierRows = new HashMap<>();
        for (DataFile file : group.files()) {
            Footer footer = summaryOf(file).rows();
            OrcEvents.Spans events = summaryOf(file).events();
            int bucket = bucketOf(file);
            if (events != null
                    && events.operations().greatest() > (layer.kind() == Layer.Kind.BASE ? UPDATE : INSERT)) {
                throw TenonException.data(
                        file.path() + " holds updates or deletes as Hive 2 wrote them, which is not supported."
                                + " Give the table a major compaction in Hive 2, as an upgrade needs.",
                        null);
            }
            // Rows without ids are numbered through all the files of their bucket.
            RowId first = events != null
                    ? null
                    : RowId.first(layer.first(), bucket, Math.max(0, layer.statement()))
                            .plus(earlierRows.merge(bucket, footer.rows(), Long::sum) - footer.rows());
            OrcEvents.Span inserted =
                    events != null ? events.writes() : new OrcEvents.Span(layer.first(), layer.first());
            List<FileIdentity> own = deletes.getOrDefault(bucket, List.of()).stream()
                    .filter(some -> some.writes().meets(inserted))
                    .map(Deletes::file)
                    .toList();
            if (!own.isEmpty()
                    || (events != null
                            && !writes.hasAll(
                                    events.makers().least(), events.makers().greatest()))) {
                sieves.put(file.path(), new Sieve(writes, own, first));
            }
            footers.add(file, footer);
            withRows.add(file);
        }
    }

    /** Deleted rows are still counted here. */
    public List<FileContents> contents(Table table, Configuration configuration) throws IOException {
        return footers.inspect(table, withRows, configuration);
    }

    /** By path, for the files that need one. */
    public Map<String, Sieve> sieves() {
        return sieves;
    }
}
