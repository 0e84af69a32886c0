package dev.tenon.plan.stage;

import dev.tenon.plan.Side;

/**
 * Names a stage by what it feeds, so that it keeps its name when the rest of the plan changes.
 *
 * @param node the number of the join that reads it, or a negative one for any other reader
 */
public record StageId(int node, Role role) {
    public static final StageId RESULT = new StageId(0, Role.RESULT);

    public static final StageId FILE_ROWS = new StageId(0, Role.FILE_SHUFFLE);

    public enum Role {
        LEFT_SHUFFLE,
        RIGHT_SHUFFLE,
        BROADCAST,
        LIMIT,
        GROUP_SHUFFLE,
        UNSORTED,
        SORT_SHUFFLE,
        WINDOW_SHUFFLE,
        WINDOW_PIECES,
        SHARED,
        BUCKET_SHUFFLE,
        FILE_SHUFFLE,
        RESULT
    }

    public static StageId shuffle(int join, Side side) {
        return new StageId(join, side.of(Role.LEFT_SHUFFLE, Role.RIGHT_SHUFFLE));
    }
}
