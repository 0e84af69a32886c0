package dev.tenon.bridge.hive;

import dev.tenon.bridge.Hive;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Properties;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.mapred.FsInput;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.serde2.avro.AvroSerdeException;
import org.apache.hadoop.hive.serde2.avro.AvroSerdeUtils;
import org.apache.hadoop.mapred.JobConf;

/** Two faults that Hive's own classes would let pass without a word. */
final class AvroFiles {
    private static final String SCHEMA = "avro.schema.literal";

    private AvroFiles() {}

    static boolean areReadBy(Hive.Classes classes) {
        return classes.inputFormat().endsWith(".AvroContainerInputFormat");
    }

    /** For a schema that cannot be had, the SerDe would make up columns. */
    static void fetchSchema(Properties properties, JobConf job) throws IOException, AvroSerdeException {
        if (properties.containsKey(SCHEMA) || properties.containsKey("avro.schema.url")) {
            properties.put(
                    SCHEMA,
                    AvroSerdeUtils.determineSchemaOrThrowException(job, properties)
                            .toString());
        }
    }

    /** The reader takes a cut for the end. A whole file ends with the marker that ends its header. */
    static void requireWhole(Path file, JobConf job) throws IOException {
        try (FsInput input = new FsInput(file, job);
                DataFileReader<Object> reader = new DataFileReader<>(input, new GenericDatumReader<>());
                FSDataInputStream bytes = file.getFileSystem(job).open(file)) {
            if (!Arrays.equals(markerBefore(reader.previousSync(), bytes), markerBefore(input.length(), bytes))) {
                throw new EOFException("The file is cut short");
            }
        }
    }

    private static byte[] markerBefore(long end, FSDataInputStream bytes) throws IOException {
        byte[] marker = new byte[DataFileConstants.SYNC_SIZE];
        bytes.readFully(end - marker.length, marker);
        return marker;
    }
}
