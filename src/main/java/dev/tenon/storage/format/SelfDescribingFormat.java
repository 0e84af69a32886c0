package dev.tenon.storage.format;

import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Table;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * A format whose files name their columns and count their rows. So {@code --table} can learn a table from them, and a result without
 * rows leaves one such file behind for its columns.
 */
public interface SelfDescribingFormat extends FileFormat {
    /** The ASCII texts with which its files start. */
    List<String> magics();

    Footer footer(DataFile file, Configuration configuration) throws IOException;

    /** For each of the table's stored columns, an index into the footer's fields, or {@link ColumnMapping#MISSING}. */
    int[] sources(Table table, Footer footer, Configuration configuration);

    @Override
    default List<FileContents> inspect(Table table, List<DataFile> files, Configuration configuration)
            throws IOException {
        return new Footers(this).inspect(table, files, configuration);
    }
}
