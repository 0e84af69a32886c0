package dev.tenon.function.table;

import dev.tenon.function.define.Generator;
import dev.tenon.storage.publish.Output;
import dev.tenon.value.Words;
import dev.tenon.vector.Batch;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Makes a row of each element of a list, a batch at a time however long the list is. */
record Unnesting(boolean withPositions, boolean spreadsMembers) implements Generator {
    @Override
    public void generate(Batch arguments, Output output) throws IOException {
        ListVector lists = (ListVector) arguments.column(0);
        int room = (int) Math.min(output.batchRows(), Slices.totalLength(lists.slices()));
        int[] sources = new int[room];
        int[] elements = new int[room];
        int count = 0;
        for (int row = 0; row < lists.size(); row++) {
            int end = lists.start(row) + (lists.isNull(row) ? 0 : lists.length(row));
            for (int element = lists.start(row); element < end; element++) {
                sources[count] = row;
                elements[count++] = element;
                if (count == room) {
                    push(lists, sources.clone(), elements, output);
                    count = 0;
                }
            }
        }
        if (count > 0) {
            push(lists, Arrays.copyOf(sources, count), elements, output);
        }
    }

    private void push(ListVector lists, int[] sources, int[] elements, Output output) throws IOException {
        List<Vector> columns = new ArrayList<>();
        if (withPositions) {
            columns.add(Words.compute(sources.length, null, row -> elements[row] - lists.start(sources[row])));
        }
        Vector values = lists.elements().gather(elements, 0, sources.length);
        if (spreadsMembers) {
            StructVector structs = (StructVector) values;
            IntStream.range(0, structs.members().size())
                    .mapToObj(structs::member)
                    .forEach(columns::add);
        } else {
            columns.add(values);
        }
        output.accept(new Batch(sources.length, columns), sources);
    }
}
