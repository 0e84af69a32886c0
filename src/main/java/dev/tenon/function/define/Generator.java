package dev.tenon.function.define;

import dev.tenon.vector.Batch;
import java.io.IOException;

/** The code of a table function. Each task has one instance, which sees all of that task's rows and pushes out what it makes. */
public interface Generator {
    /** Takes the arguments of some rows. All that is made of them is pushed before this returns, in the order of those rows. */
    void generate(Batch arguments, Output output) throws IOException;

    /** Called once, after the task's last row. What is pushed here counts as made from that row, whose number is 0. */
    default void finish(Output output) throws IOException {}

    /** Where a generator's rows go. */
    interface Output {
        /** How many rows should be pushed at once, at most. */
        int batchRows();

        /** {@code sources} gives, for each row that was made, the row of the arguments that it came from. */
        void accept(Batch made, int[] sources) throws IOException;
    }
}
