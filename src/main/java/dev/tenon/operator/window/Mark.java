package dev.tenon.operator.window;

import dev.tenon.expression.Expression;
import dev.tenon.vector.Vector;

/** A property of rows that pages count in their summaries. */
sealed interface Mark {
    boolean[] flagsIn(Page page);

    /** The row is the first of a run that ties on so many sort columns: a partition, or a group of peers. */
    record RunStart(int columns) implements Mark {
        @Override
        public boolean[] flagsIn(Page page) {
            long[] shared = page.sharedColumns();
            boolean[] flags = new boolean[shared.length];
            for (int row = 0; row < flags.length; row++) {
                flags[row] = shared[row] < columns;
            }
            return flags;
        }
    }

    /** The row has a value for this argument. */
    record Present(Expression argument) implements Mark {
        @Override
        public boolean[] flagsIn(Page page) {
            Vector values = page.valuesOf(argument);
            boolean[] flags = new boolean[values.size()];
            for (int row = 0; row < flags.length; row++) {
                flags[row] = !values.isNull(row);
            }
            return flags;
        }
    }
}
