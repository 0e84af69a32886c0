package dev.tenon.coordinator;

import dev.tenon.plan.task.ShuffleFile;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Guesses which shuffle outputs have gone with one that was missed. A reader stops at the first file that it misses, so
 * to learn of them one by one would take a round of reruns for each.
 */
final class LostNodes {
    private final Set<String> givenUp = new HashSet<>();
    private final Set<String> servicesThatLostOne = new HashSet<>();

    void add(String host) {
        givenUp.add(host);
    }

    /** Those on the hosts that YARN has given up and, at a service's second loss, all that it holds. */
    List<ShuffleFile> goneWith(ShuffleFile missed, List<ShuffleFile> ofItsStage) {
        boolean second = missed.node() != null && !servicesThatLostOne.add(missed.node());
        return ofItsStage.stream()
                .filter(file -> (second && Objects.equals(file.node(), missed.node()))
                        || (!givenUp.isEmpty()
                                && file.host().filter(givenUp::contains).isPresent()))
                .toList();
    }

    /** A host that runs a new worker is back, and what it holds from now on is sound. */
    void remove(String host) {
        givenUp.remove(host);
    }
}
