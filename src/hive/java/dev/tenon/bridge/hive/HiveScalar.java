package dev.tenon.bridge.hive;

import dev.tenon.bridge.Hive;
import dev.tenon.bridge.UserCall;
import dev.tenon.expression.Expressions;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;
import org.jspecify.annotations.Nullable;

/** Calls a UDF or a GenericUDF, row by row. */
final class HiveScalar implements Hive.Scalar {
    private final GenericUDF function;
    private final List<Type> types;
    private final Gatherer results;

    /** Without a context, it can only be asked for its type. */
    HiveScalar(UserCall call, @Nullable MapredContext context) throws Exception {
        Class<?> code = LoadedHive.load(call.className());
        function = GenericUDF.class.isAssignableFrom(code)
                ? (GenericUDF) LoadedHive.newInstance(code)
                : new GenericUDFBridge(call.name(), false, call.className());
        if (context != null) {
            context.setup(function);
        }
        types = Expressions.types(call.arguments());
        results = new Gatherer(function.initialize(Inspectors.of(call.arguments())));
    }

    Type type() {
        return results.type();
    }

    @Override
    public Vector evaluate(Batch arguments, LongConsumer growth) throws Exception {
        // A call that was broken off has left some.
        results.take();
        boolean grows = type().isNested() || type().layout() == Type.Layout.BYTES;
        GenericUDF.DeferredObject[] values = new GenericUDF.DeferredObject[types.size()];
        for (int row = 0; row < arguments.size(); row++) {
            for (int index = 0; index < values.length; index++) {
                values[index] =
                        new GenericUDF.DeferredJavaObject(Writables.of(types.get(index), arguments.column(index), row));
            }
            results.add(function.evaluate(values));
            if (grows) {
                growth.accept(results.bytes());
            }
        }
        return results.take();
    }
}
