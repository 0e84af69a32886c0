package dev.tenon.bridge;

import dev.tenon.expression.Input;
import dev.tenon.function.define.Accumulator;
import dev.tenon.function.define.AggregateCall;
import dev.tenon.function.define.AggregateFunction;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Rows;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** The code of a user's aggregate. Its one argument is a struct of the call's, and its states are Hive's partial results. */
public record UserAggregate(UserCall call) implements Function<AggregateCall, Accumulator>, UserCall.Code {
    static final String MEMBER = "value";

    /** Nothing says whether the order of its rows matters. These have one instance, so that equal calls are equal. */
    @SuppressWarnings("UnnecessaryLambda")
    private static final Predicate<AggregateCall> DETERMINISTIC = any -> false;

    @SuppressWarnings("UnnecessaryLambda")
    private static final Function<AggregateCall, Type> STATE =
            bound -> boxed(((UserAggregate) bound.function().accumulator()).call.state());

    /** A guess at a buffer, apart from what it collects. */
    private static final int GROUP_BYTES = 128;

    /** Java's objects are so many times the size of the values in them. */
    private static final int OVERHEAD = 3;

    public static AggregateFunction function(UserCall call) {
        return new AggregateFunction(call.name(), DETERMINISTIC, STATE, new UserAggregate(call));
    }

    static Type boxed(Type type) {
        return Type.struct(List.of(new Field(MEMBER, type)));
    }

    @Override
    public Accumulator apply(AggregateCall bound) {
        return new Groups(call);
    }

    private static final class Groups extends Accumulator.Growing {
        private final UserCall call;
        private final Instance<Hive.Aggregate> instance;

        Groups(UserCall call) {
            this.call = call;
            instance = new Instance<>(call, Hive::aggregate);
        }

        @Override
        protected void addRows(List<Vector> arguments, int[] groups) {
            StructVector rows = (StructVector) arguments.get(0);
            Batch values = new Batch(rows.size(), rows.members());
            boolean[] nulls = rows.nulls();
            int[] present = nulls == null ? Rows.range(0, rows.size()) : Rows.where(nulls, false);
            int[] owners = markSeen(Input.pick(groups, present));
            instance.use(aggregate -> {
                aggregate.add(values.select(present), owners);
                return true;
            });
        }

        @Override
        protected Vector rowStates(List<Vector> arguments) {
            int size = arguments.get(0).size();
            Groups single = new Groups(call);
            single.add(arguments, Rows.range(0, size), size);
            return single.states(0, size);
        }

        @Override
        protected void mergePresent(Vector states, int[] groups) {
            markSeen(groups);
            instance.use(aggregate -> {
                aggregate.merge(states, groups);
                return true;
            });
        }

        private int[] markSeen(int[] groups) {
            for (int group : groups) {
                seen[group] = true;
            }
            return groups;
        }

        @Override
        protected Vector statesOf(int from, int to) {
            return instance.use(aggregate -> aggregate.states(from, to));
        }

        @Override
        protected Vector resultsOf(int from, int to) {
            return instance.use(aggregate -> aggregate.results(from, to));
        }

        @Override
        protected void resize(int capacity) {}

        @Override
        public long bytes() {
            return (long) GROUP_BYTES * seen.length + OVERHEAD * instance.measure(Hive.Aggregate::bytes);
        }

        @Override
        public long bytesOf(int group) {
            return instance.measure(aggregate -> aggregate.bytesOf(group));
        }
    }
}
