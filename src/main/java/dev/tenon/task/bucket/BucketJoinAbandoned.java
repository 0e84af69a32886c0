package dev.tenon.task.bucket;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Units;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.storage.table.Table;

/** Unwinds a task that has found a reason not to join by buckets after all. */
public final class BucketJoinAbandoned extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean layoutIsFalse;

    private BucketJoinAbandoned(String reason, boolean layoutIsFalse) {
        super(reason, null, false, false);
        this.layoutIsFalse = layoutIsFalse;
    }

    static BucketJoinAbandoned falseLayout(Table table, String file, String fault) {
        return new BucketJoinAbandoned(table.name() + " is not laid out as declared: " + file + " " + fault, true);
    }

    static BucketJoinAbandoned hotKey(long line) {
        return new BucketJoinAbandoned(
                "a key in one bucket has more than " + Units.count(line, "row")
                        + " or pairs, and would hold up its task",
                false);
    }

    static BucketJoinAbandoned tooLarge(String what) {
        return new BucketJoinAbandoned(what + " turned out too large for a task's memory", false);
    }

    public TaskResult.Abandoned toOutput() {
        return new TaskResult.Abandoned(requireNonNull(getMessage()), layoutIsFalse);
    }
}
