package dev.tenon.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * The digest that a workload must give: that of the first peer to run it, never Tenon's. It is kept under a name made of
 * the query and its input files, so that a suite without peers need not wait for Spark each time.
 */
record ExpectedRows(Workspace workspace) {
    boolean areKnown(Workload workload) {
        return Files.exists(file(workload));
    }

    void check(Workload workload, Digest digest) {
        String[] numbers = Workspace.read(file(workload)).split(" ", -1);
        digest.mustEqual(
                new Digest(Long.parseLong(numbers[0]), Long.parseLong(numbers[1])),
                "an earlier run of a peer, kept in " + file(workload));
    }

    void learnOrCheck(Workload workload, Digest peers) {
        if (areKnown(workload)) {
            check(workload, peers);
            return;
        }
        Workspace.write(file(workload), peers.rows() + " " + peers.sum());
    }

    Path file(Workload workload) {
        String identity = workload.query()
                + workspace.tables(workload).stream()
                        .flatMap(table -> table.files().stream())
                        .map(file -> file + " " + file.toFile().lastModified())
                        .sorted()
                        .toList();
        return workspace
                .directory()
                .resolve("expected")
                .resolve(UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString());
    }
}
