package dev.tenon.storage.format.orc.encode;

import java.util.ArrayList;
import java.util.List;
import org.apache.orc.impl.PositionRecorder;

/** Where a row group starts in some streams. */
final class Positions implements PositionRecorder {
    private final List<Long> all = new ArrayList<>();

    @Override
    public void addPosition(long offset) {
        all.add(offset);
    }

    List<Long> all() {
        return all;
    }
}
