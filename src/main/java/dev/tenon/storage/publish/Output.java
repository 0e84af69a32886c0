package dev.tenon.storage.publish;

import dev.tenon.storage.table.WrittenFile;
import java.util.List;
import java.util.Optional;

/**
 * The files that a statement has staged for its target. Without buckets, their names follow their order.
 *
 * @param receipt one of the {@link Receipts}, with which an append leaves out the folders that have it already
 * @param keepsNames whether the files keep the names under which they are staged, as far as those are free
 */
public record Output(Target target, List<WrittenFile> files, Optional<String> receipt, boolean keepsNames) {
    public Output(Target target, List<WrittenFile> files, Optional<String> receipt) {
        this(target, files, receipt, false);
    }
}
