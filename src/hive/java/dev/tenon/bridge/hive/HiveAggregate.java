package dev.tenon.bridge.hive;

import dev.tenon.bridge.Hive;
import dev.tenon.bridge.UserCall;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Expressions;
import dev.tenon.vector.Batch;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFBridge;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationBuffer;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver2;
import org.apache.hadoop.hive.ql.udf.generic.SimpleGenericUDAFParameterInfo;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/**
 * Calls a UDAF or a GenericUDAFResolver. As in Hive, an evaluator has one mode, no buffer passes between evaluators, and a buffer is
 * not used again once it has given a result.
 *
 * <p>Hive's own plans seldom make a partial result of partial results, so few functions have been tried at that. A group therefore
 * keeps the partial results that it is given, and merges them early only if they take much room.
 */
@SuppressWarnings("deprecation") // Users' functions still extend UDAF.
final class HiveAggregate implements Hive.Aggregate {
    /** What a group may be given, beyond the size of its state, before that is worked out again. */
    private static final long SLACK_BYTES = 64 << 10;

    /** An evaluator, and what takes its results. */
    private record Stage(GenericUDAFEvaluator evaluator, Gatherer output) {}

    /** A partial result, and those that came before it. */
    private record Partial(Vector states, int row, @Nullable Partial earlier) {}

    private static final class Group {
        @Nullable
        Partial latest;

        /** Of the rows that came after that. */
        @Nullable
        AggregationBuffer rows;

        /** The largest partial result. */
        long stateBytes;

        /** Of the partial results, and of the rows since. */
        long bytes;
    }

    private final UserCall call;
    private final @Nullable MapredContext context;
    private final List<Type> types;
    private final Stage ofRows;
    private final Type state;
    private final boolean grows;
    private @Nullable Stage ofPartials;
    private @Nullable Stage last;
    private @Nullable Group[] groups = new Group[0];
    private long bytes;

    /** Without a context, it can only be asked for its signature. */
    HiveAggregate(UserCall call, @Nullable MapredContext context) throws Exception {
        this.call = call;
        this.context = context;
        types = Expressions.types(call.arguments());
        ofRows = start(Mode.PARTIAL1, Inspectors.of(call.arguments()));
        state = ofRows.output.type();
        grows = state.anyPart(part -> part.layout() == Type.Layout.BYTES || part.layout() == Type.Layout.LIST);
    }

    private Stage start(Mode mode, ObjectInspector... inputs) throws Exception {
        Object code = LoadedHive.newInstance(LoadedHive.load(call.className()));
        GenericUDAFResolver resolver =
                code instanceof UDAF old ? new GenericUDAFBridge(old) : (GenericUDAFResolver) code;
        SimpleGenericUDAFParameterInfo parameters =
                new SimpleGenericUDAFParameterInfo(Inspectors.of(call.arguments()), false, false, false);
        GenericUDAFEvaluator evaluator = resolver instanceof GenericUDAFResolver2 newer
                ? newer.getEvaluator(parameters)
                : resolver.getEvaluator(parameters.getParameters());
        if (context != null) {
            evaluator.configure(context);
        }
        // In Hive each evaluator is a copy of one that has seen the arguments, and some keep their types from then.
        if (mode != Mode.PARTIAL1) {
            evaluator.init(Mode.PARTIAL1, Inspectors.of(call.arguments()));
        }
        return new Stage(evaluator, new Gatherer(evaluator.init(mode, inputs)));
    }

    private Stage ofPartials() throws Exception {
        if (ofPartials == null) {
            ofPartials = start(Mode.PARTIAL2, Inspectors.of(state));
            if (!ofPartials.output.type().equals(state)) {
                throw TenonException.data(
                        "The function " + call.name() + " gives a " + ofPartials.output.type()
                                + " in the mode PARTIAL2, which this query needs. Have it give a " + state
                                + ", as in PARTIAL1.",
                        null);
            }
        }
        return ofPartials;
    }

    private Stage last() throws Exception {
        if (last == null) {
            last = start(Mode.FINAL, Inspectors.of(state));
        }
        return last;
    }

    Hive.Signature signature() throws Exception {
        return new Hive.Signature(last().output.type(), state);
    }

    private Group group(int number) {
        if (number >= groups.length) {
            groups = Arrays.copyOf(groups, Math.max(number + 1, 2 * groups.length));
        }
        Group group = groups[number];
        if (group == null) {
            group = new Group();
            groups[number] = group;
        }
        return group;
    }

    @Override
    public void add(Batch arguments, int[] owners) throws Exception {
        long[] sizes = new long[owners.length];
        if (grows) {
            arguments.columns().forEach(column -> Vectors.addRowBytes(column, sizes));
        }
        for (int row = 0; row < owners.length; row++) {
            Group group = group(owners[row]);
            if (group.rows == null) {
                group.rows = ofRows.evaluator.getNewAggregationBuffer();
            }
            @Nullable Object[] values = new Object[types.size()];
            Writables.row(types, arguments.columns(), row, values);
            ofRows.evaluator.iterate(group.rows, values);
            count(group, sizes[row]);
        }
    }

    @Override
    public void merge(Vector boxed, int[] owners) throws Exception {
        Vector states = ((StructVector) boxed).members().get(0).compact();
        long[] sizes = new long[owners.length];
        Vectors.addRowBytes(states, sizes);
        for (int row = 0; row < owners.length; row++) {
            Group group = group(owners[row]);
            endRows(group);
            keep(group, states, row, sizes[row]);
            if (group.bytes > 2 * group.stateBytes + SLACK_BYTES) {
                settle(group);
            }
        }
    }

    private void keep(Group group, Vector states, int row, long size) {
        group.latest = new Partial(states, row, group.latest);
        group.stateBytes = Math.max(group.stateBytes, size);
        count(group, size + Long.BYTES);
    }

    private void count(Group group, long more) {
        group.bytes += more;
        bytes += more;
    }

    private void endRows(Group group) throws Exception {
        if (group.rows != null) {
            ofRows.output.add(ofRows.evaluator.terminatePartial(group.rows));
            group.rows = null;
            Vector partial = ofRows.output.take();
            keep(group, partial, 0, partial.logicalBytes());
        }
    }

    /** Leaves the group with just one partial result. */
    private void settle(Group group) throws Exception {
        endRows(group);
        if (group.latest != null && group.latest.earlier != null) {
            Stage stage = ofPartials();
            stage.output.add(stage.evaluator.terminatePartial(merged(stage, group)));
            Vector partial = stage.output.take();
            count(group, -group.bytes);
            group.latest = null;
            group.stateBytes = 0;
            keep(group, partial, 0, partial.logicalBytes());
        }
    }

    private AggregationBuffer merged(Stage stage, Group group) throws Exception {
        Deque<Partial> inOrder = new ArrayDeque<>();
        for (Partial partial = group.latest; partial != null; partial = partial.earlier) {
            inOrder.push(partial);
        }
        AggregationBuffer buffer = stage.evaluator.getNewAggregationBuffer();
        for (Partial partial : inOrder) {
            stage.evaluator.merge(buffer, Writables.of(state, partial.states, partial.row));
        }
        return buffer;
    }

    @Override
    public Vector states(int from, int to) throws Exception {
        Gatherer states = new Gatherer(Inspectors.of(state));
        for (int number = from; number < to; number++) {
            Group group = group(number);
            settle(group);
            states.add(group.latest == null ? null : Writables.of(state, group.latest.states, group.latest.row));
        }
        return boxed(states.take());
    }

    @Override
    public Vector results(int from, int to) throws Exception {
        Stage stage = last();
        for (int number = from; number < to; number++) {
            Group group = group(number);
            endRows(group);
            stage.output.add(group.latest == null ? null : stage.evaluator.terminate(merged(stage, group)));
        }
        return boxed(stage.output.take());
    }

    private static Vector boxed(Vector values) {
        return new StructVector(values.size(), List.of(values), null);
    }

    @Override
    public Vector resultOfNoRows() throws Exception {
        Group group = new Group();
        group.rows = ofRows.evaluator.getNewAggregationBuffer();
        endRows(group);
        Stage stage = last();
        stage.output.add(stage.evaluator.terminate(merged(stage, group)));
        return stage.output.take();
    }

    @Override
    public long bytesOf(int number) {
        Group group = group(number);
        return grows ? Math.min(group.bytes, group.stateBytes + SLACK_BYTES) : 0;
    }

    @Override
    public long bytes() {
        return bytes;
    }
}
