package dev.tenon.coordinator;

import dev.tenon.fs.FileSystems;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.yarn.control.PackedSpec;
import dev.tenon.yarn.control.SpecPacker;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Packs specs as the master does, and counts the bytes that leave it. */
final class Traffic {
    private final Path scratch;
    private final SpecPacker packer;
    private int specs;
    private long specBytes;

    Traffic(Path scratch) {
        this.scratch = scratch;
        packer = new SpecPacker("file:" + scratch, FileSystems.newConfiguration(), Runnable::run);
    }

    PackedSpec send(TaskSpec spec) {
        PackedSpec packed = packer.pack(spec);
        packer.check();
        specs++;
        specBytes += packed.bytes().length;
        return packed;
    }

    int specs() {
        return specs;
    }

    /** Of the specs, and of the lists that were stored for them. */
    long bytes() {
        return specBytes
                + Stream.of(scratch.toFile().listFiles())
                        .mapToLong(File::length)
                        .sum();
    }
}
