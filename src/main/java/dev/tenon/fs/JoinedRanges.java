package dev.tenon.fs;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileRange;

/**
 * Reads ranges that lie close together in one request, which HDFS does not. Older Hadoops lack {@link FileRange}, and
 * never call what needs it.
 */
final class JoinedRanges extends FSDataInputStream {
    /** Skipping less than this takes longer than reading it. */
    private static final int LONGEST_GAP = 64 * 1024;
    /** Ranges that are read together are copied, and the ledger knows nothing of the buffer. */
    private static final int LONGEST_REQUEST = 1024 * 1024;

    JoinedRanges(InputFile file) {
        super(file);
    }

    @Override
    public void readVectored(List<? extends FileRange> ranges, IntFunction<ByteBuffer> allocate) throws IOException {
        List<FileRange> sorted = new ArrayList<>(ranges);
        sorted.sort(Comparator.comparingLong(FileRange::getOffset));
        int first = 0;
        while (first < sorted.size()) {
            long start = sorted.get(first).getOffset();
            long end = start + sorted.get(first).getLength();
            int next = first + 1;
            for (; next < sorted.size(); next++) {
                FileRange range = sorted.get(next);
                if (range.getOffset() - end > LONGEST_GAP
                        || range.getOffset() + range.getLength() - start > LONGEST_REQUEST) {
                    break;
                }
                end = Math.max(end, range.getOffset() + range.getLength());
            }
            if (next == first + 1) {
                super.readVectored(sorted.subList(first, next), allocate);
            } else {
                byte[] bytes = new byte[(int) (end - start)];
                readFully(start, bytes);
                for (FileRange range : sorted.subList(first, next)) {
                    range.setData(CompletableFuture.completedFuture(allocate.apply(range.getLength())
                            .put(bytes, (int) (range.getOffset() - start), range.getLength())
                            .flip()));
                }
            }
            first = next;
        }
    }
}
