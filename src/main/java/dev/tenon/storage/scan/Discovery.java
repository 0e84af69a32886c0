package dev.tenon.storage.scan;

import dev.tenon.common.TenonException;
import dev.tenon.storage.format.Footer;
import dev.tenon.storage.format.Footers;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.format.schema.SchemaMerger;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Partitions;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Learns a table's definition from files that describe themselves, and keeps the footers that it read for that. */
record Discovery(Table table, Footers footers) {
    static Discovery of(String name, String location, Snapshot snapshot) throws IOException {
        Configuration configuration = snapshot.configuration();
        List<DataFile> files = snapshot.list(name, location, folders -> true);
        Optional<String> schemaFile =
                files.isEmpty() ? TableDirectories.schemaFile(location, configuration) : Optional.empty();
        if (schemaFile.isPresent()) {
            files = snapshot.list(name, schemaFile.get(), folders -> true);
        }
        Footers footers = new Footers(Formats.recognize(files, configuration));
        List<Footer> all = footers.of(files, configuration);
        // Writers leave rowless files with any schema at all, so those count only if there are no others.
        List<DataFile> withRows = IntStream.range(0, files.size())
                .filter(index -> all.get(index).rows() > 0)
                .mapToObj(files::get)
                .toList();
        List<DataFile> witnesses = withRows.isEmpty() ? files : withRows;
        List<Footer> witnessFooters = footers.of(witnesses, configuration);
        List<Field> stored = SchemaMerger.merge(witnessFooters.stream()
                .map(footer -> new SchemaMerger.Schema(footer.path(), footer.fields()))
                .toList());
        String format = footers.format().name();
        if (stored.isEmpty()) {
            throw TenonException.usage(location + " holds no ORC or Parquet file from which to learn the columns of "
                    + name + ". Check the path, or define the table with CREATE EXTERNAL TABLE.");
        }
        List<Field> partitionColumns = Partitions.discover(witnesses);
        List<Field> columns = stored.stream()
                .filter(column -> partitionColumns.stream()
                        .noneMatch(partition -> partition.name().equals(column.name())))
                .toList();
        Table table = new Table(
                name.toLowerCase(Locale.ROOT),
                location,
                format,
                columns,
                partitionColumns,
                Map.of(Table.EXTERNAL, "TRUE"),
                null,
                null);
        return new Discovery(TableLayouts.withStamped(table, witnessFooters), footers);
    }
}
