package dev.tenon.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;

/**
 * Events of which every second one belongs to one user, and their left join with the users. The tables are written, and
 * the result is read, by Apache ORC alone.
 */
final class Events {
    static final int EVENTS = 400_000;
    static final int USERS = 50_000;
    static final long HOT_USER = 7;
    static final String SELECT = "SELECT e.id, e.name, u.name FROM events e LEFT JOIN users u ON e.user_id = u.id";

    /** With these, the join writes its output in so many tasks, one after the other, that it can be disturbed. */
    static final String SLOWLY = """
            SET tenon.join.strategy=shuffle;
            SET hive.optimize.skewjoin=false;
            SET mapreduce.job.reduces=40;
            SET tenon.containers.max=1;
            SET tenon.container.vcores=1;
            """;

    static final String TABLES = """
            CREATE EXTERNAL TABLE events (id bigint, user_id bigint, name string) STORED AS ORC LOCATION '/data/events';
            CREATE EXTERNAL TABLE users (id bigint, user_id bigint, name string) STORED AS ORC LOCATION '/data/users';
            """;

    private static final int FILES = 20;

    private static final List<String> EXPECTED = LongStream.range(0, EVENTS)
            .mapToObj(id -> id + "\tevent " + id + "\t" + (userOf(id) < USERS ? "user " + userOf(id) : "\\N"))
            .sorted()
            .toList();

    private Events() {}

    /** One in eleven of the other events has a user that does not exist. */
    private static long userOf(long event) {
        return event % 2 == 0 ? HOT_USER : 10 + event * 7919 % (USERS + USERS / 10);
    }

    /** Returns the statements that define the tables. */
    static String tables() throws IOException {
        if (Cluster.list("/data/users").isEmpty()) {
            for (int file = 0; file < FILES; file++) {
                write("/data/events/" + file, file * EVENTS / FILES, EVENTS / FILES, id -> "event " + id);
            }
            write("/data/users/0", 0, USERS, id -> "user " + id);
        }
        return TABLES;
    }

    static String insertInto(String directory) {
        return "INSERT OVERWRITE DIRECTORY '" + directory + "' STORED AS ORC " + SELECT + ";\n";
    }

    static void write(String file, long firstId, int rows, LongFunction<String> name) throws IOException {
        TypeDescription schema = TypeDescription.fromString("struct<id:bigint,user_id:bigint,name:string>");
        try (Writer writer = OrcFile.createWriter(
                Cluster.path(file), OrcFile.writerOptions(Cluster.CONFIGURATION).setSchema(schema))) {
            VectorizedRowBatch batch = schema.createRowBatch();
            for (long id = firstId; id < firstId + rows; id++) {
                ((LongColumnVector) batch.cols[0]).vector[batch.size] = id;
                ((LongColumnVector) batch.cols[1]).vector[batch.size] = userOf(id);
                ((BytesColumnVector) batch.cols[2])
                        .setVal(batch.size, name.apply(id).getBytes(UTF_8));
                if (++batch.size == batch.getMaxSize()) {
                    writer.addRowBatch(batch);
                    batch.reset();
                }
            }
            writer.addRowBatch(batch);
        }
    }

    static void assertPublished(String directory) throws IOException {
        assertThat(Cluster.list(directory)).contains("_SUCCESS");
        assertFiles(directory);
    }

    static void assertFiles(String directory) throws IOException {
        List<String> rows = new ArrayList<>();
        for (String name : Cluster.list(directory)) {
            if (!name.equals("_SUCCESS")) {
                read(directory + "/" + name, rows);
            }
        }
        assertRows(rows);
    }

    /** Compares as multisets, and shows the first difference only. */
    static void assertRows(List<String> rows) {
        List<String> actual = rows.stream().sorted().toList();
        assertThat(actual.size()).isEqualTo(EXPECTED.size());
        for (int row = 0; row < EXPECTED.size(); row++) {
            if (!actual.get(row).equals(EXPECTED.get(row))) {
                assertThat(actual.get(row)).isEqualTo(EXPECTED.get(row));
            }
        }
    }

    private static void read(String file, List<String> rows) throws IOException {
        try (Reader reader = OrcFile.createReader(Cluster.path(file), OrcFile.readerOptions(Cluster.CONFIGURATION));
                RecordReader records = reader.rows()) {
            VectorizedRowBatch batch = reader.getSchema().createRowBatch();
            while (records.nextBatch(batch)) {
                LongColumnVector ids = (LongColumnVector) batch.cols[0];
                for (int row = 0; row < batch.size; row++) {
                    rows.add(ids.vector[ids.isRepeating ? 0 : row] + "\t" + text(batch, 1, row) + "\t"
                            + text(batch, 2, row));
                }
            }
        }
    }

    private static String text(VectorizedRowBatch batch, int column, int row) {
        return Objects.requireNonNullElse(((BytesColumnVector) batch.cols[column]).toString(row), "\\N");
    }
}
