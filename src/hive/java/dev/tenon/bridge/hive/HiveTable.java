package dev.tenon.bridge.hive;

import static java.util.Objects.requireNonNull;

import dev.tenon.bridge.Hive;
import dev.tenon.bridge.UserCall;
import dev.tenon.expression.Expressions;
import dev.tenon.vector.Batch;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.jspecify.annotations.Nullable;

/** Calls a GenericUDTF, and passes its rows on in batches while it makes them. */
final class HiveTable implements Hive.Table {
    private final GenericUDTF function;
    private final List<Type> types;
    private final Gatherer made;
    private int[] sources = new int[16];
    private int source;
    private Hive.Table.@Nullable Rows output;

    /** Without a context, it can only be asked for its type. */
    HiveTable(UserCall call, @Nullable MapredContext context) throws Exception {
        function = (GenericUDTF) LoadedHive.newInstance(LoadedHive.load(call.className()));
        types = Expressions.types(call.arguments());
        function.setCollector(this::collect);
        if (context != null) {
            function.configure(context);
        }
        made = new Gatherer(function.initialize(ObjectInspectorFactory.getStandardStructObjectInspector(
                IntStream.range(0, types.size())
                        .mapToObj(index -> "_col" + index)
                        .toList(),
                List.of(Inspectors.of(call.arguments())))));
    }

    Type type() {
        return made.type();
    }

    @Override
    public void process(Batch arguments, Hive.Table.Rows rows) throws Exception {
        output = rows;
        for (source = 0; source < arguments.size(); source++) {
            @Nullable Object[] values = new Object[types.size()];
            Writables.row(types, arguments.columns(), source, values);
            function.process(values);
        }
        flush();
    }

    @Override
    public void close(Hive.Table.Rows rows) throws Exception {
        output = rows;
        source = 0;
        function.close();
        flush();
    }

    private void collect(@Nullable Object row) {
        if (made.size() == sources.length) {
            sources = Arrays.copyOf(sources, 2 * sources.length);
        }
        sources[made.size()] = source;
        made.add(row);
        if (made.size() >= requireNonNull(output).batchRows() || made.bytes() >= Batch.TARGET_BYTES) {
            flush();
        }
    }

    private void flush() {
        int size = made.size();
        if (size > 0) {
            requireNonNull(output)
                    .accept(new Batch(size, ((StructVector) made.take()).members()), Arrays.copyOf(sources, size));
        }
    }
}
