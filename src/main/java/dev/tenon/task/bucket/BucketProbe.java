package dev.tenon.task.bucket;

import static java.util.Objects.requireNonNull;

import dev.tenon.operator.join.BuildSide;
import dev.tenon.operator.join.JoinOutput;
import dev.tenon.operator.join.MatchListener;
import dev.tenon.operator.join.Prober;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.Step;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The step of a pipeline that joins with a bucket's partners. It is given them a window at a time. */
public final class BucketProbe implements BatchSink {
    private final Step.BucketProbe step;
    private final JoinOutput output;
    private final Consumer<Size> rowsIn;
    private final MatchListener leftovers;
    private @Nullable Prober prober;

    public BucketProbe(Step.BucketProbe step, JoinOutput output, Consumer<Size> rowsIn) {
        this.step = step;
        this.output = output;
        this.rowsIn = rowsIn;
        leftovers = output.leftovers(step.build().other());
    }

    Step.BucketProbe step() {
        return step;
    }

    void openWindow(BuildSide partners) {
        rowsIn.accept(partners.sizeAndBytes());
        prober = new Prober(partners, step.build(), output);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        rowsIn.accept(Size.of(batch));
        leftovers.accept(batch, requireNonNull(prober).probe(batch));
    }

    /** A window holds all the rows of its keys, so its partners are settled. */
    void closeWindow() throws IOException {
        requireNonNull(prober).finish(output.leftovers(step.build()));
        prober = null;
    }
}
