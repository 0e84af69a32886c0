package dev.tenon.operator.window;

import dev.tenon.plan.task.BlockRange;
import dev.tenon.vector.Batch;
import java.util.OptionalInt;

/** Where the rows of one summary are. */
sealed interface Place {
    /** A page in memory. */
    record Held(Batch page) implements Place {}

    /** A page in a file. If it is the first of a piece, it lacks {@code sharedColumns} of its first row. */
    record Stored(BlockRange page, OptionalInt sharedColumns) implements Place {}

    /** The pages of a piece, whose first row ties with the row before it on {@code sharedColumns}. */
    record Unopened(BlockRange index, int sharedColumns) implements Place {}
}
