package dev.tenon.operator.window;

import dev.tenon.expression.Expression;
import dev.tenon.function.define.Accumulator;
import dev.tenon.plan.logical.WindowCall;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.Arrays;
import java.util.List;

/** An aggregate and its arguments. Calls that differ only in their frames have the same. */
record Fold(WindowCall.OfAggregate code, List<Expression> arguments) {
    Accumulator newAccumulator() {
        return code.folded().newAccumulator();
    }

    Vector noStates(int count) {
        return Vectors.allNull(code.folded().stateType(), count);
    }

    /** What the accumulator takes. Several arguments are made distinct as one struct. */
    List<Vector> operandsIn(Page page) {
        List<Vector> values = arguments.stream().map(page::valuesOf).toList();
        if (code.distinct() == null || values.size() == 1) {
            return values;
        }
        boolean[] nulls = null;
        for (Vector value : values) {
            nulls = Nulls.either(nulls, value.nulls());
        }
        return List.of(new StructVector(page.rows().size(), values, nulls));
    }

    /** Of the first {@code count} groups. */
    Vector results(Accumulator groups, int count) {
        Vector results = groups.results(0, count);
        if (code.distinct() == null) {
            return results;
        }
        ListVector sets = ((ListVector) results).packed();
        int[] owners = new int[sets.elements().size()];
        for (int group = 0; group < count; group++) {
            Arrays.fill(owners, sets.start(group), sets.start(group) + sets.length(group), group);
        }
        Accumulator ofElements = code.call().newAccumulator();
        ofElements.add(
                arguments.size() == 1 ? List.of(sets.elements()) : ((StructVector) sets.elements()).members(),
                owners,
                count);
        return ofElements.results(0, count);
    }
}
