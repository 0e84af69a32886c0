package dev.tenon.storage.publish;

import dev.tenon.storage.Repeater;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.fs.Path;

/**
 * The right to publish to a target, which one writer has at a time, whoever its user is. A writer raises its {@link Flag} and
 * then looks for those of others, so of any two at least one sees the other, and steps back.
 */
final class Turn implements AutoCloseable {
    private static final int MOST_TRIES = 100;
    private static final int LONGEST_PAUSE_MILLIS = 200;

    private final Flag flag;
    private final Repeater touches;
    private boolean lowersFlag = true;

    private Turn(Flag flag) throws IOException {
        this.flag = flag;
        flag.raise();
        touches = flag.keepAlive();
    }

    /** The writers of single partitions have their flags in {@code partitionParents}. */
    static Turn take(Flag flag, Path target, Set<Path> partitionParents) throws IOException {
        for (int tried = 0; tried < MOST_TRIES; tried++) {
            Turn turn = new Turn(flag);
            List<Flag> rivals;
            try {
                rivals = rivalsOf(flag, target, partitionParents);
            } catch (IOException failure) {
                turn.close();
                throw failure;
            }
            if (rivals.isEmpty()) {
                return turn;
            }
            turn.close();
            for (Flag rival : rivals) {
                rival.settle();
            }
            Silence.pause(ThreadLocalRandom.current().nextInt(LONGEST_PAUSE_MILLIS));
        }
        throw new IOException("Other writers came first " + MOST_TRIES + " times");
    }

    private static List<Flag> rivalsOf(Flag own, Path target, Set<Path> partitionParents) throws IOException {
        List<Flag> rivals = new ArrayList<>(Flag.over(own.fileSystem(), target));
        for (Path parent : partitionParents) {
            rivals.addAll(Flag.in(own.fileSystem(), parent, Neighbours.PREFIX));
        }
        rivals.removeIf(flag -> flag.staging().getName().equals(own.staging().getName()));
        return rivals;
    }

    /** The target may be half changed, and whoever puts it right will lower the flag. */
    void leaveFlag() {
        lowersFlag = false;
        touches.close();
    }

    /** By now the output may be published, and that must not be reported as a failure. */
    @Override
    public void close() {
        touches.close();
        try {
            if (lowersFlag) {
                flag.lower();
            }
        } catch (IOException failure) {
            // The flag falls silent, and the user's next run lowers it.
        }
    }
}
