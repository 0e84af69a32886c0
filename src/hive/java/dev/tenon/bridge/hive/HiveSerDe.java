package dev.tenon.bridge.hive;

import static java.util.stream.Collectors.joining;

import dev.tenon.bridge.Hive;
import dev.tenon.common.TenonException;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.io.HiveFileFormatUtils;
import org.apache.hadoop.hive.ql.io.HiveOutputFormat;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.ColumnProjectionUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** A SerDe with its input and output formats, set up as Hive sets them up for a table. */
final class HiveSerDe implements Hive.SerDe {
    private final Hive.Classes classes;
    private final JobConf job;
    private final Properties properties = new Properties();

    HiveSerDe(Hive.Classes classes, JobConf job) throws Exception {
        this.classes = classes;
        this.job = job;
        List<Field> columns = classes.columns();
        properties.put("serialization.format", "1");
        properties.putAll(classes.properties());
        properties.put("name", classes.table());
        properties.put("serialization.lib", classes.serDe());
        String separator = columns.stream().anyMatch(column -> column.name().contains(",")) ? "\0" : ",";
        properties.put("column.name.delimiter", separator);
        properties.put("columns", columns.stream().map(Field::name).collect(joining(separator)));
        properties.put(
                "columns.types",
                columns.stream().map(column -> column.type().toString()).collect(joining(":")));
        properties.put("columns.comments", "\0".repeat(Math.max(0, columns.size() - 1)));
        classes.properties().forEach(job::set);
        ColumnProjectionUtils.setReadAllColumns(job);
        if (AvroFiles.areReadBy(classes)) {
            AvroFiles.fetchSchema(properties, job);
        }
    }

    private AbstractSerDe start() throws Exception {
        AbstractSerDe serDe = make(LoadedHive.load(classes.serDe()), AbstractSerDe.class);
        serDe.initialize(job, properties, null);
        return serDe;
    }

    private <T> T make(Class<?> code, Class<T> kind) {
        if (!kind.isAssignableFrom(code)) {
            throw TenonException.usage("Table " + classes.table() + " names the class " + code.getName()
                    + ", which is no " + kind.getName() + ". Correct its definition.");
        }
        return kind.cast(ReflectionUtils.newInstance(code, job));
    }

    private InputFormat<?, ?> inputFormat() throws ClassNotFoundException {
        return make(LoadedHive.load(classes.inputFormat()), InputFormat.class);
    }

    private HiveOutputFormat<?, ?> outputFormat() throws ClassNotFoundException {
        return make(
                HiveFileFormatUtils.getOutputFormatSubstitute(LoadedHive.load(classes.outputFormat())),
                HiveOutputFormat.class);
    }

    @Override
    public List<Field> columns() throws Exception {
        inputFormat();
        return Inspectors.typeOf(start().getObjectInspector()).children();
    }

    private InputSplit[] splits(Path file, int parts) throws Exception {
        // It is taken for a pattern.
        URI name = file.toUri();
        FileInputFormat.setInputPaths(
                job,
                new Path(
                        name.getScheme(),
                        name.getAuthority(),
                        name.getPath().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0")));
        return inputFormat().getSplits(job, parts);
    }

    @Override
    public List<Hive.Range> cut(Path file, long length, int parts) throws Exception {
        List<Hive.Range> whole = List.of(new Hive.Range(0, length));
        List<Hive.Range> ranges = new ArrayList<>();
        long end = 0;
        for (InputSplit split : splits(file, parts)) {
            // Any other kind of split holds more than a task is told.
            if (!(split instanceof FileSplit range)
                    || range.getClass() != FileSplit.class
                    || !range.getPath().equals(file)
                    || range.getStart() != end) {
                return whole;
            }
            ranges.add(new Hive.Range(end, range.getLength()));
            end += range.getLength();
        }
        return end == length ? ranges : whole;
    }

    @Override
    public Hive.Records read(Path file, Hive.@Nullable Range part, List<Integer> positions) throws Exception {
        AbstractSerDe serDe = start();
        if (AvroFiles.areReadBy(classes)) {
            AvroFiles.requireWhole(file, job);
        }
        List<InputSplit> splits = part == null
                ? List.of(splits(file, 1))
                : List.of(new FileSplit(file, part.offset(), part.length(), new String[0]));
        return new HiveRecords(inputFormat(), splits, job, serDe, positions);
    }

    private boolean compresses() {
        return job.getBoolean("hive.exec.compress.output", false);
    }

    @Override
    public String extension() throws Exception {
        start().getSerializedClass();
        return Utilities.getFileExtension(job, compresses(), outputFormat());
    }

    @Override
    public Hive.Writer write(Path file) throws Exception {
        AbstractSerDe serDe = start();
        FileSinkOperator.RecordWriter writer = outputFormat()
                .getHiveRecordWriter(job, file, serDe.getSerializedClass(), compresses(), properties, Reporter.NULL);
        Type row = Inspectors.typeOf(serDe.getObjectInspector());
        List<Type> types = row.memberTypes();
        ObjectInspector inspector = Inspectors.of(row);
        return new Hive.Writer() {
            @Override
            public void write(Batch rows) throws Exception {
                @Nullable Object[] values = new Object[types.size()];
                for (int index = 0; index < rows.size(); index++) {
                    Writables.row(types, rows.columns(), index, values);
                    writer.write(serDe.serialize(Arrays.asList(values), inspector));
                }
            }

            @Override
            public void close(boolean abandoned) throws Exception {
                writer.close(abandoned);
            }
        };
    }
}
