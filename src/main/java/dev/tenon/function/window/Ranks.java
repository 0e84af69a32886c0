package dev.tenon.function.window;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.WindowFunction;
import dev.tenon.function.define.WindowFunction.Kind;
import dev.tenon.function.define.WindowRows;
import dev.tenon.value.Words;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.List;

/** The functions of a row's place in its partition. */
public final class Ranks {
    private static final WindowFunction NTILE = new WindowFunction("ntile", Kind.PLACE_OF_ROW, Ranks::tiles);

    public static final List<Definition> DEFINITIONS = List.of(
            entry(
                    new WindowFunction(
                            "row_number",
                            Kind.ROWS_BEFORE,
                            rows -> countFromOne(rows.partitionStarts(), rows.positions())),
                    Type.INT,
                    "the row's place in its partition, from 1"),
            entry(
                    new WindowFunction(
                            "rank",
                            Kind.ROWS_BEFORE_PEERS,
                            rows -> countFromOne(rows.partitionStarts(), rows.peerStarts())),
                    Type.INT,
                    "the place of the first row that ties with this one"),
            entry(
                    new WindowFunction(
                            "dense_rank",
                            Kind.GROUPS_BEFORE,
                            rows -> countFromOne(
                                    rows.peerGroupsThrough(rows.partitionStarts()),
                                    rows.peerGroupsThrough(rows.positions()))),
                    Type.INT,
                    "like rank, with no gaps after ties"),
            entry(
                    new WindowFunction("percent_rank", Kind.PLACE_OF_PEERS, rows -> share(rows, rows.peerStarts(), 1)),
                    Type.DOUBLE,
                    "the share of the partition's other rows that come before this one and its ties"),
            entry(
                    new WindowFunction("cume_dist", Kind.PLACE_OF_PEERS, rows -> share(rows, rows.peerEnds(), 0)),
                    Type.DOUBLE,
                    "the share of the partition's rows that come before this one or tie with it"),
            Definition.of(
                    NTILE,
                    "ntile(n) OVER w: which of n nearly equal parts of the partition has the row, from 1",
                    (given, window) -> {
                        if (!(given.expect(1).get(0) instanceof Literal literal
                                && literal.value() instanceof Long count
                                && count > 0)) {
                            throw given.wrong(0, "a constant integer above 0");
                        }
                        return window.compute(NTILE, Type.INT, false, given.arguments());
                    }));

    private Ranks() {}

    /** Hive lets these have arguments, which change nothing. */
    private static Definition entry(WindowFunction function, Type result, String meaning) {
        return Definition.of(
                function,
                function.name() + "() OVER w: " + meaning,
                (given, window) -> window.compute(function, result, false, List.of()));
    }

    private static Vector countFromOne(long[] firsts, long[] owns) {
        long[] counts = new long[owns.length];
        long anyBits = 0;
        for (int row = 0; row < counts.length; row++) {
            counts[row] = owns[row] - firsts[row] + 1;
            anyBits |= counts[row];
        }
        if (anyBits > Integer.MAX_VALUE) {
            throw TenonException.data(
                    "A rank or a row number is an INT, and a window has a partition with too many rows for one. Use count(*) over ROWS UNBOUNDED PRECEDING, which is a BIGINT.",
                    null);
        }
        return new LongVector(counts, null);
    }

    private static Vector share(WindowRows rows, long[] places, int leftOut) throws IOException {
        long[] starts = rows.partitionStarts();
        long[] ends = rows.partitionEnds();
        return Words.compute(
                places.length,
                null,
                row -> Words.of((double) (places[row] - starts[row]) / Math.max(1, ends[row] - starts[row] - leftOut)));
    }

    /** The first parts have one row more than the rest. */
    private static Vector tiles(WindowRows rows) throws IOException {
        long tiles = ((LongVector) rows.argument(0)).values()[0];
        long[] positions = rows.positions();
        long[] starts = rows.partitionStarts();
        long[] ends = rows.partitionEnds();
        return Words.compute(positions.length, null, row -> {
            long place = positions[row] - starts[row];
            long small = (ends[row] - starts[row]) / tiles;
            long large = (ends[row] - starts[row]) % tiles;
            return 1 + (place < large * (small + 1) ? place / (small + 1) : (place - large) / small);
        });
    }
}
