package dev.tenon.operator.window;

import dev.tenon.operator.exchange.BlockFile;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.plan.task.WindowPiece;
import dev.tenon.value.Words;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stores one sorted range of a window's rows, so that any task can read any of its pages. */
public final class PieceWriter implements BatchSink {
    private final Summaries summaries;
    private final BlockFile file;
    private final PageWriter pages;
    private Size size = Size.ZERO;

    public PieceWriter(WindowSpec window, BlockFile file) {
        this.file = file;
        summaries = new Summaries(window);
        pages = new PageWriter(
                window, summaries, file, window.ordering().parts().size());
    }

    @Override
    public void accept(Batch batch) throws IOException {
        size = size.plus(Size.of(batch));
        pages.accept(batch);
    }

    /** Absent if there were no rows. */
    public @Nullable WindowPiece finish() throws IOException {
        List<Place> places = pages.places();
        if (places.isEmpty()) {
            return null;
        }
        Batch ofPages = pages.summaries();
        file.append(
                places.size(),
                ofPages.with(Words.compute(
                        places.size(),
                        null,
                        page -> ((Place.Stored) places.get(page)).page().offset())));
        file.close();
        return new WindowPiece(
                size, summaries.ofAll(ofPages), file.ranges(places.size()).get(0), pages.edges());
    }
}
