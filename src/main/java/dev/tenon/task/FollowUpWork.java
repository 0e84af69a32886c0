package dev.tenon.task;

import static java.util.Objects.requireNonNull;

import dev.tenon.operator.exchange.BlockFile;
import dev.tenon.operator.exchange.GroupedFile;
import dev.tenon.operator.join.BlockJoin;
import dev.tenon.operator.join.MatchBitmap;
import dev.tenon.operator.join.MatchListener;
import dev.tenon.operator.range.RangeCells;
import dev.tenon.operator.sort.KeySample;
import dev.tenon.plan.Side;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.Finding;
import dev.tenon.plan.task.Work;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.key.KeyFormat;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** The work of the tasks that follow a join's own. All read rows that those have stored. */
record FollowUpWork(TaskContext context, JoinSpec join) {
    void joinTiles(List<Work.Tile> tiles, BatchSink pipeline) throws IOException {
        JoinTally tally = context.tally(join, pipeline);
        MemoryLedger memory = context.takeShares(1);
        for (Work.Tile tile : tiles) {
            BlockJoin.run(
                    tally.output(),
                    input(tally, Side.LEFT, tile.left()),
                    input(tally, Side.RIGHT, tile.right()),
                    tile.build(),
                    memory);
        }
    }

    private BlockJoin.Input input(JoinTally tally, Side side, Work.TileSide rows) {
        return new BlockJoin.Input(
                tally.counting(read(rows.ranges())),
                rows.reports().isEmpty() ? tally.output().leftovers(side) : reporting(rows.reports()));
    }

    private BatchSource read(List<BlockRange> ranges) {
        return context.traffic().in(context.read(ranges));
    }

    /** Hands each stretch of rows to the bitmap of its own run. */
    private MatchListener reporting(List<Work.Report> reports) {
        Deque<Work.Report> waiting = new ArrayDeque<>(reports);
        return (rows, matched) -> {
            for (int first = 0; first < matched.length; ) {
                Work.Report report = waiting.remove();
                int count = (int) Math.min(report.rows(), matched.length - first);
                context.reportMatches(report.run(), report.first())
                        .accept(new Batch(count, List.of()), Arrays.copyOfRange(matched, first, first + count));
                if (count < report.rows()) {
                    waiting.push(new Work.Report(report.run(), report.first() + count, report.rows() - count));
                }
                first += count;
            }
        };
    }

    void sample(List<Work.KeyPart> parts) throws IOException {
        for (Work.KeyPart part : parts) {
            KeyFormat columns = join.rangeKey(part.side());
            KeySample sample = new KeySample();
            read(part.ranges())
                    .readInto(batch -> sample.add(
                            columns.keyColumns(batch), columns.keysOf(batch).hashes()));
            context.report(List.of(
                    new Finding.RangeSample(join.id(), part.key(), part.side(), requireNonNull(sample.rows()))));
        }
    }

    void group(List<Work.KeyPart> parts, Map<Integer, Batch> bounds) throws IOException {
        for (int index = 0; index < parts.size(); index++) {
            Work.KeyPart part = parts.get(index);
            Batch own = requireNonNull(bounds.get(part.key()));
            RangeCells cells = new RangeCells(join, own);
            KeyFormat columns = join.rangeKey(part.side());
            GroupedFile file = context.skewFile("-cells" + index, plan -> plan.shuffleRows(own.size() + 1));
            long[] widest = new long[cells.count()];
            read(part.ranges()).readInto(batch -> {
                int[] cellOfRow = cells.of(part.side(), columns.keyColumns(batch));
                long[] bytes = batch.rowBytes();
                for (int row = 0; row < bytes.length; row++) {
                    cellOfRow[row] = bytes[row] > part.wideBytes() ? RangeCells.wide(cellOfRow[row]) : cellOfRow[row];
                    widest[cellOfRow[row]] = Math.max(widest[cellOfRow[row]], bytes[row]);
                }
                file.add(batch, cellOfRow);
            });
            BlockFile written = file.finish();
            context.report(written.groups().stream()
                    .map(cell -> new Finding.RangeCell(
                            join.id(), part.key(), part.side(), cell, written.ranges(cell), widest[cell]))
                    .toList());
        }
    }

    void emitLeftovers(Side side, List<Work.MatchedRows> runs, BatchSink pipeline) throws IOException {
        JoinTally tally = context.tally(join, pipeline);
        for (Work.MatchedRows run : runs) {
            tally.counting(context.traffic().in(context.read(run.rows())))
                    .readInto(MatchBitmap.replay(run.matches(), tally.output().leftovers(side)));
        }
    }
}
