package dev.tenon.session.write;

import dev.tenon.catalog.PartitionList;
import dev.tenon.catalog.PartitionNames;
import dev.tenon.expression.Literal;
import dev.tenon.storage.publish.Output;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.table.WrittenFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Staged files, and what they are for.
 *
 * @param write null if the target is a mere directory
 * @param emptied partitions whose rows go although they get no files
 */
public record Delivery(Output output, @Nullable TableWrite write, List<PartitionList.Listed> emptied) {
    public Delivery(Output output, @Nullable TableWrite write) {
        this(output, write, List.of());
    }

    /** By the values of each partition that gets rows, or that the target names in full. A table without partitions has none. */
    Map<List<Literal>, List<WrittenFile>> byPartition() {
        Target target = output.target();
        Map<List<Literal>, List<WrittenFile>> files = new LinkedHashMap<>();
        if (target.partitionColumns().isEmpty()) {
            files.put(target.staticValues(), new ArrayList<>());
        }
        output.files()
                .forEach(file -> files.computeIfAbsent(
                                Stream.concat(target.staticValues().stream(), file.partition().stream())
                                        .toList(),
                                unused -> new ArrayList<>())
                        .add(file));
        return files;
    }

    /** In alphabetical order. */
    public List<String> partitionNames() {
        return write == null || write.table().partitionColumns().isEmpty()
                ? List.of()
                : Stream.concat(
                                byPartition().keySet().stream().map(values -> PartitionNames.of(write.table(), values)),
                                emptied.stream().map(PartitionList.Listed::name))
                        .distinct()
                        .sorted()
                        .toList();
    }
}
