package dev.tenon.bridge.hive;

import dev.tenon.bridge.Hive;
import dev.tenon.vector.Batch;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.jspecify.annotations.Nullable;

/** The rows that a SerDe makes of the records of some splits. */
final class HiveRecords implements Hive.Records {
    /** Hive ignores the keys. */
    private record Open<K, V>(RecordReader<K, V> reader, K key, V value) {
        static <K, V> Open<K, V> of(RecordReader<K, V> reader) {
            return new Open<>(reader, reader.createKey(), reader.createValue());
        }

        boolean next() throws IOException {
            return reader.next(key, value);
        }
    }

    private final InputFormat<?, ?> format;
    private final Iterator<InputSplit> splits;
    private final JobConf job;
    private final AbstractSerDe serDe;
    private final StructObjectInspector inspector;
    private final List<StructField> fields;
    private final List<Gatherer> columns;
    private @Nullable Open<?, ?> open;

    HiveRecords(
            InputFormat<?, ?> format,
            List<InputSplit> splits,
            JobConf job,
            AbstractSerDe serDe,
            List<Integer> positions)
            throws Exception {
        this.format = format;
        this.splits = splits.iterator();
        this.job = job;
        this.serDe = serDe;
        inspector = (StructObjectInspector) serDe.getObjectInspector();
        fields = positions.stream()
                .<StructField>map(inspector.getAllStructFieldRefs()::get)
                .toList();
        columns = fields.stream()
                .map(field -> new Gatherer(field.getFieldObjectInspector()))
                .toList();
    }

    private @Nullable Writable nextRecord() throws IOException {
        while (open == null || !open.next()) {
            close();
            if (!splits.hasNext()) {
                return null;
            }
            open = Open.of(format.getRecordReader(splits.next(), job, Reporter.NULL));
        }
        return (Writable) open.value();
    }

    @Override
    public boolean skip() throws IOException {
        return nextRecord() != null;
    }

    @Override
    public Batch next(int mostRows) throws Exception {
        int rows = 0;
        for (long bytes = 0; rows < mostRows && bytes < Batch.TARGET_BYTES; rows++) {
            Writable record = nextRecord();
            if (record == null) {
                break;
            }
            Object row = serDe.deserialize(record);
            bytes = 0;
            for (int index = 0; index < columns.size(); index++) {
                columns.get(index).add(row == null ? null : inspector.getStructFieldData(row, fields.get(index)));
                bytes += columns.get(index).bytes();
            }
        }
        return new Batch(rows, columns.stream().map(Gatherer::take).toList());
    }

    @Override
    public long position() throws IOException {
        return open == null ? 0 : open.reader().getPos();
    }

    @Override
    public void close() throws IOException {
        Open<?, ?> closing = open;
        open = null;
        if (closing != null) {
            closing.reader().close();
        }
    }
}
