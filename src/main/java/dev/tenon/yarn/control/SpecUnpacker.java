package dev.tenon.yarn.control;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.fs.FileSystems;
import dev.tenon.plan.task.LostOutputException;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.yarn.control.PackedSpec.StoredList;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A worker's counterpart of the {@link SpecPacker}. All its attempts share one, and so read each list once. */
public final class SpecUnpacker {
    private final Configuration hadoop;
    /** Soft, since no ledger counts them, and those of finished stages are not asked for again. */
    private final Map<StoredList, SoftReference<List<?>>> known = new HashMap<>();

    public SpecUnpacker(Configuration hadoop) {
        this.hadoop = hadoop;
    }

    public TaskSpec unpack(PackedSpec spec) throws LostOutputException {
        Map<StoredList, List<?>> lists = new HashMap<>();
        for (StoredList file : spec.lists()) {
            lists.put(file, read(file, spec.settings()));
        }
        return Messages.CODEC.decode(
                spec.bytes(),
                TaskSpec.class,
                list -> list.size() == 1 && list.get(0) instanceof StoredList file
                        ? requireNonNull(lists.get(file))
                        : list);
    }

    private synchronized List<?> read(StoredList file, Settings settings) throws LostOutputException {
        SoftReference<List<?>> kept = known.get(file);
        List<?> list = kept == null ? null : kept.get();
        if (list == null) {
            Path path = FileSystems.path(file.path());
            try (InputStream in = FileSystems.of(path, SpecPacker.withSettings(hadoop, settings))
                    .open(path)) {
                list = Messages.CODEC.decode(in.readAllBytes(), List.class);
            } catch (IOException failure) {
                // The coordinator treats it as any other scratch file that is lost.
                throw new LostOutputException(ShuffleFile.ofRanges(file.path()), failure);
            }
            known.put(file, new SoftReference<>(list));
        }
        return list;
    }
}
