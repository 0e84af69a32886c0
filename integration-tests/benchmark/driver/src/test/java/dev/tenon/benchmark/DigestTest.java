package dev.tenon.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DigestTest {
    private static final String SCHEMA = "struct<number:bigint,text:string>";

    @TempDir
    Path temporary;

    @Test
    void ignoresOrderFilesAndColumnNames() throws IOException {
        Digest digest = digest(SCHEMA, "1:a 2:b 2:b 3:NULL");

        assertThat(digest.rows()).isEqualTo(4);
        assertThat(digest("struct<_col0:bigint,_col1:string>", "3:NULL", "2:b 2:b", "1:a"))
                .isEqualTo(digest);
    }

    @Test
    void tellsApartResultsOfTheSameSize() throws IOException {
        assertThat(List.of(
                        digest(SCHEMA, "1:a 2:b"),
                        digest(SCHEMA, "1:b 2:a"),
                        digest(SCHEMA, "1:a 1:a"),
                        digest(SCHEMA, "2:b 2:b"),
                        digest(SCHEMA, "1:a 3:b"),
                        digest(SCHEMA, "1:a 2:c"),
                        digest(SCHEMA, "1:a 2:"),
                        digest(SCHEMA, "1:a 2:NULL"),
                        digest("struct<number:date,text:string>", "1:a 2:b")))
                .doesNotHaveDuplicates();
    }

    /** Each file is given as rows of {@code number:text}, separated by spaces. */
    private Digest digest(String schema, String... files) throws IOException {
        Path directory = Files.createTempDirectory(temporary, "table");
        TypeDescription type = TypeDescription.fromString(schema);
        for (int file = 0; file < files.length; file++) {
            VectorizedRowBatch batch = type.createRowBatch();
            for (String row : files[file].split(" ", -1)) {
                String[] fields = row.split(":", -1);
                ((LongColumnVector) batch.cols[0]).vector[batch.size] = Long.parseLong(fields[0]);
                ((BytesColumnVector) batch.cols[1]).setVal(batch.size, fields[1].getBytes(UTF_8));
                batch.cols[1].noNulls = false;
                batch.cols[1].isNull[batch.size++] = fields[1].equals("NULL");
            }
            try (Writer writer = OrcFile.createWriter(
                    new org.apache.hadoop.fs.Path(
                            directory.resolve("part-" + file).toUri()),
                    OrcFile.writerOptions(new Configuration()).setSchema(type))) {
                writer.addRowBatch(batch);
            }
        }
        return new OrcTable(directory).digest();
    }
}
