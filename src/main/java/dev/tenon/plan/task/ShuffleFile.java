package dev.tenon.plan.task;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Blocks of one attempt, ordered by partition. A task that outgrows its buffer writes several.
 *
 * @param name a qualified path, or the identifier under which the shuffle service knows it
 * @param node the {@code host:port} of the shuffle service that holds it; absent on a file system
 * @param partitions how many it has. Reading the partition with this number gives all of them, in order
 */
public record ShuffleFile(String name, @Nullable String node, int partitions) {
    /** Names a file of {@link BlockRange}s, such as a spill or a broadcast, when it is lost. */
    public static ShuffleFile ofRanges(String path) {
        return new ShuffleFile(path, null, 0);
    }

    /** That of its shuffle service. */
    public Optional<String> host() {
        return Optional.ofNullable(node).map(address -> address.substring(0, address.lastIndexOf(':')));
    }

    public boolean holdsRanges() {
        return partitions == 0;
    }
}
