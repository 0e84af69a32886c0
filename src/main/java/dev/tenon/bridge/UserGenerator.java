package dev.tenon.bridge;

import dev.tenon.function.define.Generator;
import dev.tenon.function.define.TableCall;
import dev.tenon.function.define.TableFunction;
import dev.tenon.vector.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;

/** The code of a user's table function. */
public record UserGenerator(UserCall call) implements Function<TableCall, Generator>, UserCall.Code {
    /** Nothing says how many rows it makes. */
    private static final TableFunction.Fanout GUESS = (bound, argumentBytes) -> 4;

    public static TableFunction function(UserCall call) {
        return new TableFunction(call.name(), call.declaration().deterministic(), GUESS, new UserGenerator(call));
    }

    @Override
    public Generator apply(TableCall bound) {
        return new Running(new Instance<>(call, Hive::table), bound.function().independent());
    }

    private interface Step {
        void run(Hive.Table function, Hive.Table.Rows made) throws Exception;
    }

    private static final class Running implements Generator {
        private final Instance<Hive.Table> instance;

        /** Where filters may come first, what is made at the end needs a row that has passed them to stand beside. */
        private boolean mayFinish;

        Running(Instance<Hive.Table> instance, boolean independent) {
            this.instance = instance;
            mayFinish = !independent;
        }

        @Override
        public void generate(Batch arguments, Generator.Output output) throws IOException {
            mayFinish = true;
            run((function, made) -> function.process(arguments, made), output);
        }

        @Override
        public void finish(Generator.Output output) throws IOException {
            if (mayFinish) {
                run(Hive.Table::close, output);
            }
        }

        private void run(Step step, Generator.Output output) throws IOException {
            Passing made = new Passing(output, new Escape());
            try {
                made.escape.around(() -> instance.use(function -> {
                    step.run(function, made);
                    return true;
                }));
            } catch (UncheckedIOException failure) {
                throw failure.getCause();
            }
        }
    }

    private record Passing(Generator.Output output, Escape escape) implements Hive.Table.Rows {
        @Override
        public int batchRows() {
            return output.batchRows();
        }

        @Override
        public void accept(Batch made, int[] sources) {
            escape.run(() -> {
                try {
                    output.accept(made, sources);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            });
        }
    }
}
