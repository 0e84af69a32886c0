package dev.tenon.coordinator;

import dev.tenon.plan.task.ShuffleFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Tells which end is at fault when shuffle files keep being missed. A host's tasks may all succeed while its service answers
 * nobody, or while it reaches no other host's, and either would have outputs made again and again.
 */
final class MissedFiles {
    /** Fewer than a task's attempts, since each miss counts against the file's producer. */
    private static final int MISSES_TO_AVOID = 3;

    private final Map<ShuffleFile, String> firstReaders = new HashMap<>();
    /** By reader, the files that no other host has missed. */
    private final Map<String, Set<ShuffleFile>> missedAlone = new HashMap<>();
    /** By holder, the files that several hosts have missed. */
    private final Map<String, Set<ShuffleFile>> missedBySeveral = new HashMap<>();

    /** Returns the host to avoid, if this miss shows one. */
    Optional<String> add(ShuffleFile file, String reader) {
        return file.host().flatMap(holder -> {
            String first = firstReaders.putIfAbsent(file, reader);
            if (first == null) {
                Set<ShuffleFile> alone = filesOf(missedAlone, reader);
                alone.add(file);
                boolean fromSeveral =
                        alone.stream().anyMatch(other -> !other.host().equals(file.host()));
                return Optional.of(reader).filter(unused -> fromSeveral && alone.size() >= MISSES_TO_AVOID);
            }
            if (first.equals(reader)) {
                return Optional.empty();
            }
            filesOf(missedAlone, first).remove(file);
            Set<ShuffleFile> held = filesOf(missedBySeveral, holder);
            held.add(file);
            return Optional.of(holder).filter(unused -> held.size() >= MISSES_TO_AVOID);
        });
    }

    private static Set<ShuffleFile> filesOf(Map<String, Set<ShuffleFile>> byHost, String host) {
        return byHost.computeIfAbsent(host, unused -> new HashSet<>());
    }
}
