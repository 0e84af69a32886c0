package dev.tenon.expression;

import dev.tenon.value.Words;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/** A compiled expression. No value makes it throw unless its {@link Traits} say so, and the words under a NULL never do. */
public interface Kernel {
    Vector evaluate(Input input);

    /** The rows where a boolean is TRUE, in order. */
    default int[] matching(Input input) {
        LongVector truth = words(input);
        long[] values = truth.values();
        boolean[] nulls = truth.nulls();
        int[] rows = new int[values.length];
        int count = 0;
        for (int row = 0; row < values.length; row++) {
            rows[count] = row;
            count += nulls != null && nulls[row] ? 0 : (int) values[row];
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }

    default LongVector words(Input input) {
        return (LongVector) evaluate(input);
    }

    default BytesVector bytes(Input input) {
        return (BytesVector) evaluate(input);
    }

    /** Applies a function to the word of each row that is not NULL. */
    default Kernel mapWords(LongUnaryOperator function) {
        return input -> Words.map(words(input), function);
    }

    /** A literal. Kernels that can work from its one {@code row} never have it repeated. */
    final class Constant implements Kernel {
        private final Vector row;
        private Vector repeated;

        public Constant(Literal literal) {
            row = Values.toRow(literal.type(), literal.value());
            repeated = row;
        }

        public Vector row() {
            return row;
        }

        @Override
        public Vector evaluate(Input input) {
            if (repeated.size() != input.size()) {
                repeated = Vectors.repeat(row, input.size());
            }
            return repeated;
        }
    }
}
