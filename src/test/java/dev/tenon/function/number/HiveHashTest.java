package dev.tenon.function.number;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.sql.Playground;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hive put each row of these tables in the bucket that its key's hash names. */
class HiveHashTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            h1_int_b4; int
            h1_bigint_b4; bigint
            h1_string_b4; string
            h1_char_b4; char(50)
            h1_varchar_b4; varchar(50)
            h1_double_b4; double
            h1_timestamp_b4; timestamp
            h1_decimal_10_2_b4; decimal(10,2)
            """)
    void namesTheBucketThatHiveChose(String table, String type) throws IOException {
        int checked = 0;
        for (int bucket = 0; bucket < 4; bucket++) {
            File file = new File("src/test/resources/peer-tables/" + table + "/00000" + bucket + "_0");
            if (file.exists()) {
                List<String> keys = keys(new Path(file.toURI()));
                List<String> buckets = new Playground()
                        .table(
                                "t",
                                "k string",
                                types -> new Batch(keys.size(), List.of(Values.toVector(Type.STRING, keys))))
                        .run("SELECT hash(CAST(k AS " + type + ")) & 3 FROM t");
                assertThat(buckets).containsOnly(Integer.toString(bucket));
                checked += keys.size();
            }
        }
        assertThat(checked).isGreaterThanOrEqualTo(45);
    }

    private static List<String> keys(Path file) throws IOException {
        List<String> keys = new ArrayList<>();
        try (Reader reader = OrcFile.createReader(file, OrcFile.readerOptions(new Configuration()));
                RecordReader rows = reader.rows()) {
            VectorizedRowBatch batch = reader.getSchema().createRowBatch();
            while (rows.nextBatch(batch)) {
                for (int row = 0; row < batch.size; row++) {
                    StringBuilder text = new StringBuilder();
                    batch.cols[0].stringifyValue(text, row);
                    keys.add(
                            text.toString().equals("null")
                                    ? null
                                    : text.toString().replaceAll("^\"|\"$", ""));
                }
            }
        }
        return keys;
    }
}
