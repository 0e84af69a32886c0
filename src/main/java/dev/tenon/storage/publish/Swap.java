package dev.tenon.storage.publish;

import static java.util.Objects.requireNonNull;

import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.table.Names;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A writer's own steps in one turn. */
record Swap(Turn turn, ChangePlanner.Plan plan) {
    private record Rename(Path source, Path destination) {}

    private FileSystem fileSystem() {
        return turn.staging().fileSystem();
    }

    /** The targets' own come first, so that a new target is never seen without its mark. */
    void raiseMarks() throws IOException {
        for (boolean ofTargets : List.of(true, false)) {
            Parallel.forEach(
                    plan.journal().changesOf(ofTargets),
                    change -> Directories.makeDirectory(fileSystem(), turn.markIn(change.folder())));
        }
    }

    /** For a turn that has changed no file. */
    void lowerMarks() throws IOException {
        Parallel.forEach(plan.journal().changes(), change -> fileSystem().delete(turn.markIn(change.folder()), false));
        Folders.removeEmpty(turn.staging(), plan.journal().made());
    }

    void submitTo(Publication.Veto veto) throws IOException {
        for (Map.Entry<Path, List<FileStatus>> folder : plan.replaced().entrySet()) {
            veto.check(folder.getKey(), folder.getValue());
        }
    }

    void hideOldFiles() throws IOException {
        List<Rename> renames = plan.journal().changes().stream()
                .flatMap(change -> change.removed().stream()
                        .map(entry -> new Rename(
                                FileSystems.child(turn.staging().folder(change.folder()), entry.name()),
                                FileSystems.child(turn.markIn(change.folder()), entry.name()))))
                .toList();
        Map<Boolean, List<Rename>> bySuccess = renames.stream()
                .collect(Collectors.partitioningBy(
                        rename -> rename.source().getName().equals(Names.SUCCESS)));
        // It tells other programs that all is there.
        apply(requireNonNull(bySuccess.get(true)));
        apply(requireNonNull(bySuccess.get(false)));
    }

    void placeNewFiles() throws IOException {
        apply(plan.sources().entrySet().stream()
                .map(source -> new Rename(source.getValue(), source.getKey()))
                .toList());
    }

    private void apply(List<Rename> renames) throws IOException {
        Parallel.forEach(renames, rename -> Renames.move(fileSystem(), rename.source(), rename.destination()));
    }
}
