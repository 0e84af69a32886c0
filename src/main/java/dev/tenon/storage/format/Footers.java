package dev.tenon.storage.format;

import dev.tenon.fs.Parallel;
import dev.tenon.storage.format.schema.ColumnMapping;
import dev.tenon.storage.table.ColumnSummary;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Reads the footers of files of one format, each at most once. */
public final class Footers {
    private final SelfDescribingFormat format;
    private final Map<DataFile, Footer> known = new HashMap<>();

    public Footers(SelfDescribingFormat format) {
        this.format = format;
    }

    /** For a file whose footer the caller has read. */
    public void add(DataFile file, Footer footer) {
        known.put(file, footer);
    }

    public SelfDescribingFormat format() {
        return format;
    }

    /** In the order of the files. */
    public List<Footer> of(List<DataFile> files, Configuration configuration) throws IOException {
        List<DataFile> unknown =
                files.stream().filter(file -> !known.containsKey(file)).toList();
        Iterator<Footer> read = Parallel.map(unknown, file -> format.footer(file, configuration))
                .iterator();
        unknown.forEach(file -> known.put(file, read.next()));
        return files.stream().map(known::get).toList();
    }

    /** As {@link FileFormat#inspect}. */
    public List<FileContents> inspect(Table table, List<DataFile> files, Configuration configuration)
            throws IOException {
        List<Footer> footers = of(files, configuration);
        return IntStream.range(0, files.size())
                .filter(index -> footers.get(index).rows() > 0)
                .mapToObj(index -> contents(table, files.get(index), footers.get(index), configuration))
                .toList();
    }

    private FileContents contents(Table table, DataFile file, Footer footer, Configuration configuration) {
        int[] sources = format.sources(table, footer, configuration);
        List<Long> columnBytes = new ArrayList<>();
        List<ColumnSummary> ranges = new ArrayList<>();
        for (int column = 0; column < sources.length; column++) {
            boolean missing = sources[column] == ColumnMapping.MISSING;
            columnBytes.add(
                    missing
                            ? FileContents.bytesOfNulls(table.columns().get(column), footer.rows())
                            : footer.columnBytes().get(sources[column]));
            ranges.add(missing ? ColumnSummary.UNKNOWN : footer.ranges().get(sources[column]));
        }
        return new FileContents(
                file,
                footer.parts(),
                true,
                columnBytes,
                ranges,
                footer.fields().equals(table.columns()) ? footer.stamp() : null);
    }
}
