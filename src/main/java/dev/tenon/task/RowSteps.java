package dev.tenon.task;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Projection;
import dev.tenon.plan.stage.Step;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.LongVector;
import java.util.List;
import java.util.SplittableRandom;

/** The steps that hold nothing back: each batch is done with before the next comes. */
final class RowSteps {
    private RowSteps() {}

    static BatchSink draw(Step.Draw draw, BatchSink next) {
        SplittableRandom random = new SplittableRandom(draw.seed());
        return batch -> next.accept(batch.with(new LongVector(
                random.doubles(batch.size())
                        .mapToLong(Double::doubleToRawLongBits)
                        .toArray(),
                null)));
    }

    static BatchSink filter(Step.Filter filter, BatchSink next) {
        Evaluator condition = Evaluator.compile(filter.condition(), filter.input());
        return batch -> {
            int[] rows = condition.matching(batch);
            if (rows.length > 0) {
                next.accept(batch.select(rows));
            }
        };
    }

    static BatchSink forbid(Step.Forbid forbid, BatchSink next) {
        Evaluator condition = Evaluator.compile(forbid.condition(), forbid.input());
        return batch -> {
            if (condition.matching(batch).length > 0) {
                throw TenonException.data(forbid.message(), null);
            }
            next.accept(batch);
        };
    }

    static BatchSink expand(Step.Expand expand, BatchSink next) {
        List<BatchSink> projections = expand.projections().stream()
                .<BatchSink>map(expressions -> new Projection(expressions, expand.input(), next))
                .toList();
        return batch -> {
            for (BatchSink projection : projections) {
                projection.accept(batch);
            }
        };
    }
}
