package dev.tenon.yarn.control;

import dev.tenon.common.Settings;
import java.util.List;

/**
 * A task's spec on its way to a worker, with what the worker must know before it is unpacked.
 *
 * @param bytes the spec, in which a list of one {@link StoredList} stands for what that holds
 * @param lists all that {@code bytes} refers to
 */
public record PackedSpec(String job, int attempt, Settings settings, byte[] bytes, List<StoredList> lists) {
    /** A file in the scratch directory that holds a list. */
    public record StoredList(String path) {}
}
