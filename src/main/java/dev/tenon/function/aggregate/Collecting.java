package dev.tenon.function.aggregate;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Input;
import dev.tenon.function.define.Accumulator;
import dev.tenon.function.define.AggregateCall;
import dev.tenon.function.define.AggregateFunction;
import dev.tenon.function.define.Definition;
import dev.tenon.value.Words;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.key.GroupTable;
import dev.tenon.vector.key.KeyFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers a group's values in an array, in the order in which they reach its task. */
public final class Collecting {
    public static final List<Definition> DEFINITIONS = List.of(
            entry("collect_list", "an array of a group's values but NULL, in no set order", false),
            entry("collect_set", "an array of a group's distinct values but NULL, in no set order", true));

    private Collecting() {}

    private static Definition entry(String name, String result, boolean distinct) {
        AggregateFunction function = new AggregateFunction(
                name,
                call -> false,
                AggregateCall::resultType,
                call -> new Lists(call.resultType().elementType(), distinct));
        return Definition.of(function, name + "(a): " + result, (given, group) -> {
            Expression value = given.expect(1).type(0).equals(Type.VOID) ? given.text(0) : given.get(0);

            Type type = Type.array(value.type());
            return given.call(
                    "coalesce",
                    group.aggregate(function, type, List.of(value)),
                    given.catalog().exactly("array", type, List.of()));
        });
    }

    /** Keeps the elements of all groups in their order of arrival, and sorts them by group only when they are asked for. */
    private static final class Lists extends Accumulator.Growing {
        /** What the objects of a vector take, besides their arrays' contents. */
        private static final int CHUNK_BYTES = 128;

        private final Type element;
        private final List<Vector> chunks = new ArrayList<>();

        /** The pairs of a group and a value so far, where duplicates are dropped. */
        private final @Nullable GroupTable known;

        /** The group of each element. */
        private int[] owners = new int[0];

        private int size;
        private long chunkBytes;
        private long[] groupBytes = new long[0];
        private @Nullable ListVector byGroup;

        Lists(Type element, boolean distinct) {
            this.element = element;
            known = distinct ? new GroupTable(KeyFormat.leading(List.of(Type.INT, element))) : null;
        }

        @Override
        protected void resize(int capacity) {
            groupBytes = Arrays.copyOf(groupBytes, capacity);
        }

        @Override
        protected Vector rowStates(List<Vector> arguments) {
            long[] slices = new long[arguments.get(0).size()];
            Arrays.setAll(slices, row -> Slices.of(row, 1));
            return new ListVector(arguments.get(0), slices, null);
        }

        @Override
        protected void mergePresent(Vector states, int[] groups) {
            ListVector lists = ((ListVector) states).packed();
            Vector values = lists.elements();
            int[] ofValues = new int[values.size()];
            for (int row = 0; row < groups.length; row++) {
                Arrays.fill(ofValues, lists.start(row), lists.start(row) + lists.length(row), groups[row]);
                seen[groups[row]] = true;
            }
            if (known == null) {
                append(values, ofValues);
            } else {
                int[] fresh = unknown(known, values, ofValues);
                append(values.gather(fresh, 0, fresh.length), Input.pick(ofValues, fresh));
            }
        }

        /** The rows that are the first of their group with their value. */
        private static int[] unknown(GroupTable known, Vector values, int[] groups) {
            int before = known.size();
            int[] pairs = known.groupsOf(new Batch(
                    groups.length, List.of(Words.compute(groups.length, null, row -> groups[row]), values)));
            int[] first = new int[known.size() - before];
            for (int row = pairs.length - 1; row >= 0; row--) {
                if (pairs[row] >= before) {
                    first[pairs[row] - before] = row;
                }
            }
            return first;
        }

        private void append(Vector values, int[] groups) {
            byGroup = null;
            if (groups.length == 0) {
                return;
            }
            if (size + groups.length > owners.length) {
                owners = Arrays.copyOf(owners, Math.max(size + groups.length, 2 * size));
            }
            System.arraycopy(groups, 0, owners, size, groups.length);
            size += groups.length;
            chunks.add(values.compact());
            chunkBytes += CHUNK_BYTES + values.logicalBytes();
            for (int row = 0; row < groups.length; row++) {
                groupBytes[groups[row]] += switch (element.layout()) {
                    case LONG -> Long.BYTES;
                    case PAIR -> 2 * Long.BYTES;
                    case BYTES -> Long.BYTES + ((BytesVector) values).length(row);
                    case LIST, STRUCT -> values.gather(new int[] {row}, 0, 1).logicalBytes();
                };
            }
        }

        @Override
        protected Vector statesOf(int from, int to) {
            ListVector all = byGroup == null ? sortByGroup() : byGroup;
            byGroup = all;
            return all.gather(Rows.range(from, to - from), 0, to - from);
        }

        private ListVector sortByGroup() {
            int[] next = new int[seen.length];
            for (int index = 0; index < size; index++) {
                next[owners[index]]++;
            }
            long[] slices = new long[next.length];
            int start = 0;
            for (int group = 0; group < next.length; group++) {
                slices[group] = Slices.of(start, next[group]);
                next[group] = start;
                start += Slices.length(slices[group]);
            }
            int[] order = new int[size];
            for (int index = 0; index < size; index++) {
                order[next[owners[index]]++] = index;
            }
            Vector elements = chunks.isEmpty() ? Vectors.allNull(element, 0) : Vectors.concatenate(chunks);
            return new ListVector(elements.gather(order, 0, size), slices, null);
        }

        @Override
        public long bytesOf(int group) {
            return groupBytes[group];
        }

        @Override
        public long bytes() {
            return chunkBytes
                    + (long) Integer.BYTES * owners.length
                    + (1L + Long.BYTES) * seen.length
                    + (known == null ? 0 : known.bytes());
        }
    }
}
