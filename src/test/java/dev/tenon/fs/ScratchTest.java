package dev.tenon.fs;

import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.qualified;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchTest {
    @TempDir
    Path folder;

    private Scratch create(boolean onCluster) {
        return Scratch.create(
                Settings.DEFAULTS.with("hive.exec.scratchdir", folder.toString()),
                onCluster,
                CONFIGURATION,
                Assertions::fail);
    }

    private static Path local(Scratch scratch) {
        return Path.of(FileSystems.path(scratch.directory()).toUri());
    }

    @Test
    void itIsPrivateAndGoesAway() throws IOException {
        try (Scratch first = create(false);
                Scratch second = create(true)) {
            assertThat(first.directory()).isNotEqualTo(second.directory());
            assertThat(Files.getPosixFilePermissions(local(first)))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------"));
            Files.createFile(local(first).resolve("spill"));
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void onlyThatOfDeadRunsIsReclaimed() throws Exception {
        Path foreign = Files.createDirectory(folder.resolve("tenon-notes"));
        Path live = Files.createDirectory(folder.resolve("tenon-" + UUID.randomUUID()));
        try (Scratch dead = create(false);
                Lease unused = Lease.take(
                        LocalFiles.instance(CONFIGURATION), FileSystems.path(qualified(live)), Duration.ofMillis(10))) {
            try (Stream<Path> paths = Files.walk(folder)) {
                for (Path path : paths.toList()) {
                    Files.setLastModifiedTime(path, FileTime.from(Instant.now().minus(Lease.TERM.multipliedBy(2))));
                }
            }
            Instant anHourAgo = Instant.now().minus(Lease.TERM);
            while (Files.getLastModifiedTime(live.resolve(Lease.FILE))
                    .toInstant()
                    .isBefore(anHourAgo)) {
                Thread.sleep(5);
            }
            create(false).close();
            assertThat(local(dead)).doesNotExist();
            assertThat(List.of(foreign, live)).allMatch(Files::isDirectory);
        }
    }
}
