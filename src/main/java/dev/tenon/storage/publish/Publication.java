package dev.tenon.storage.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tenon.common.TenonException;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Parallel;
import dev.tenon.fs.Repeater;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.table.Names;
import dev.tenon.storage.table.WrittenFile;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Changes all the targets of a statement, or none. They keep their content until {@link #publish}. */
public final class Publication implements AutoCloseable {
    private static final int MOST_TURNS = 100;
    private static final int LEAST_PAUSE_MILLIS = 100;
    private static final String NOTHING = "Nothing was published.";
    private static final String TAKEN_FOR_DEAD = "It took so long that another run undid it";

    /** Has the last word on the rows that are about to be replaced, when no other writer can come between any more. */
    @FunctionalInterface
    public interface Veto {
        /** Objects by throwing a {@link TenonException}. */
        void check(Path folder, List<FileStatus> entries) throws IOException;
    }

    private enum Progress {
        PREPARING,
        SWAPPING,
        COMMITTING
    }

    private final List<Target> targets;
    private final List<String> inputLocations;
    private final String scratch;
    private final Configuration configuration;
    private final Consumer<String> warnings;
    private final Rivals rivals;
    private final List<Part> parts = new ArrayList<>();

    private Publication(
            List<Target> targets,
            List<String> inputLocations,
            String scratch,
            Configuration configuration,
            Consumer<String> warnings) {
        this.targets = targets;
        this.inputLocations = inputLocations;
        this.scratch = scratch;
        this.configuration = configuration;
        this.warnings = warnings;
        rivals = new Rivals(configuration, warnings);
    }

    /** Checks the targets, none of which may contain an input or the scratch directory, and makes the staging directories. */
    public static Publication begin(
            List<Target> targets,
            List<String> inputLocations,
            String scratch,
            Configuration configuration,
            Consumer<String> warnings) {
        Publication publication = new Publication(targets, inputLocations, scratch, configuration, warnings);
        try {
            publication.prepare();
            return publication;
        } catch (IOException failure) {
            publication.close();
            throw publication.unprepared(failure);
        }
    }

    private TenonException unprepared(IOException failure) {
        return TenonException.environment(
                "Cannot prepare to write " + names() + ": " + TenonException.firstLine(failure) + ".", failure);
    }

    private void prepare() throws IOException {
        List<Site> sites = new ArrayList<>();
        for (Target target : targets) {
            if (target.listedFolder() != null) {
                Path table = FileSystems.path(target.location());
                FirstFormat.settleWritersOf(FileSystems.of(table, configuration), table, configuration);
            }
            sites.add(Site.find(target, inputLocations, scratch, configuration));
        }
        Map<Path, List<Site>> byOutermost = sites.stream()
                .collect(Collectors.groupingBy(
                        site -> sites.stream()
                                .map(Site::root)
                                .filter(root -> Directories.contains(root, site.root()))
                                .min(Comparator.comparingInt(Path::depth))
                                .orElseThrow(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        for (Map.Entry<Path, List<Site>> group : byOutermost.entrySet()) {
            newPart(group.getKey(), group.getValue());
        }
    }

    private Part newPart(Path root, List<Site> sites) throws IOException {
        Part part = new Part(root, sites, configuration, warnings);
        parts.add(part);
        part.create();
        return part;
    }

    /** Takes on targets that are known only now, such as partitions that lie outside their table, and stages their files there. */
    public synchronized List<Output> include(List<Output> outputs) {
        try {
            for (Site site : Parallel.map(
                    outputs, output -> Site.find(output.target(), inputLocations, scratch, configuration))) {
                place(site, site.root());
            }
            return Parallel.map(
                    outputs, output -> partOf(output.target()).staging().fetch(output));
        } catch (IOException failure) {
            throw unprepared(failure);
        }
    }

    /** Stages a note. The format is only there because every target has one. */
    public synchronized Output include(Notes.Note note, OutputFormat format) {
        Path table = FileSystems.path(note.location());
        FileSystem fileSystem = FileSystems.of(table, configuration);
        Target target = new Target(
                note.location(),
                List.of(),
                List.of(),
                List.of(),
                format,
                null,
                Target.Existing.KEPT,
                Notes.folderOf(note.location()).toString());
        try {
            Notes.makeFolder(fileSystem, note.location());
            Part part = place(
                    Site.find(target, inputLocations, scratch, configuration),
                    Directories.followLinks(fileSystem, table));
            Path file = FileSystems.child(part.staging().attempts(), note.name());
            try (OutputStream out = fileSystem.create(file, false)) {
                out.write(note.text().getBytes(UTF_8));
            }
            return new Output(
                    target, List.of(new WrittenFile(file.toString(), List.of(), 0, 0, 0)), Optional.empty(), true);
        } catch (IOException failure) {
            throw unprepared(failure);
        }
    }

    /** In the innermost part that reaches it, or else in a new one at the root. */
    private Part place(Site site, Path root) throws IOException {
        Optional<Part> nearest = parts.stream()
                .filter(part -> part.reaches(site))
                .max(Comparator.comparingInt(part -> part.staging().path().depth()));
        nearest.ifPresent(part -> part.add(site));
        return nearest.isPresent() ? nearest.get() : newPart(root, List.of(site));
    }

    private Part partOf(Target target) {
        return parts.stream().filter(part -> part.has(target)).findFirst().orElseThrow();
    }

    /** Returns once no publication is half done in a directory, which may then be dropped: a journal there may decide for other tables. */
    public static void awaitThoseIn(
            FileSystem fileSystem, Path directory, Configuration configuration, Consumer<String> warnings)
            throws IOException {
        FirstFormat.settleWritersOf(fileSystem, directory, configuration);
        Rivals rivals = new Rivals(configuration, warnings);
        for (List<Path> level = List.of(directory); !level.isEmpty(); ) {
            List<FileStatus> entries = Parallel.map(level, folder -> Directories.entries(fileSystem, folder)).stream()
                    .flatMap(List::stream)
                    .toList();
            rivals.awaitAll(fileSystem, entries.stream().filter(Turn::isMark).toList());
            level = entries.stream()
                    .filter(entry -> entry.isDirectory() && !Names.isHidden(entry))
                    .map(FileStatus::getPath)
                    .toList();
        }
    }

    private String names() {
        return targets.stream().map(Target::directory).distinct().collect(joining(" and "));
    }

    /** The qualified name of the directory in which attempts write a target's files, each under names of its own. */
    public String directoryFor(Target target) {
        return partOf(target).staging().attempts().toString();
    }

    /** The target's directory, as its file system spells it. */
    public String nameOf(Target target) {
        return parts.stream()
                .flatMap(part -> part.siteOf(target).stream())
                .findFirst()
                .orElseThrow()
                .name();
    }

    /** Puts exactly these files in the targets, and returns their new names. A target without an output stays as it is. */
    public synchronized List<Path> publish(List<Output> outputs, Veto veto) {
        List<Swap> swaps = new ArrayList<>();
        Progress progress = Progress.PREPARING;
        try (Repeater unused = Silence.breakWith(this::touch)) {
            try {
                takeTurn(outputs, swaps);
                for (Swap swap : swaps) {
                    swap.submitTo(veto);
                }
                progress = Progress.SWAPPING;
                for (Swap swap : swaps) {
                    swap.hideOldFiles();
                }
                for (Swap swap : swaps) {
                    swap.placeNewFiles();
                }
                progress = Progress.COMMITTING;
                if (!swaps.get(0).turn().decide(Turn.State.COMMITTED)) {
                    progress = Progress.SWAPPING;
                    throw new IOException(TAKEN_FOR_DEAD);
                }
            } catch (IOException | RuntimeException failure) {
                takeBackUnlessCommitted(swaps, progress, failure);
            }
            finish(swaps);
            return swaps.stream()
                    .flatMap(swap -> swap.plan().sources().keySet().stream())
                    .toList();
        } catch (TenonException failure) {
            parts.forEach(part -> part.staging().abandon());
            throw failure;
        }
    }

    private void touch() throws IOException {
        for (Part part : parts) {
            part.requireLease();
            part.staging().touch();
        }
    }

    /** Returns with the marks raised in folders that nobody else has marked. The list always holds what would need undoing. */
    private void takeTurn(List<Output> outputs, List<Swap> swaps) throws IOException {
        for (int number = 0; number < MOST_TURNS; number++) {
            long started = System.nanoTime();
            List<ChangePlanner.Plan> plans = planWhenFree(outputs);
            touch();
            for (int index = 0; index < parts.size(); index++) {
                Swap swap = new Swap(new Turn(parts.get(index).staging(), number), plans.get(index));
                swaps.add(swap);
                swap.turn().begin(swap.plan().journal());
                // Writing the journal has made the directory again if it was removed, but without its lease.
                parts.get(index).requireLease();
            }
            for (Swap swap : swaps) {
                swap.raiseMarks();
            }
            if (stillHolds(swaps, plan(outputs))) {
                return;
            }
            stepBack(swaps);
            // Two writers that met must not set out together again.
            Silence.pause(ThreadLocalRandom.current()
                    .nextLong(LEAST_PAUSE_MILLIS
                            + Math.min(
                                    10_000,
                                    Duration.ofNanos(System.nanoTime() - started)
                                            .toMillis())));
        }
        throw new IOException("Other writers came first " + MOST_TURNS + " times");
    }

    private List<ChangePlanner.Plan> plan(List<Output> outputs) throws IOException {
        List<String> stagings =
                parts.stream().map(part -> part.staging().path().toString()).toList();
        List<ChangePlanner.Plan> plans = new ArrayList<>();
        for (Part part : parts) {
            plans.add(part.plan(outputs, stagings));
        }
        return plans;
    }

    private List<ChangePlanner.Plan> planWhenFree(List<Output> outputs) throws IOException {
        for (int tried = 0; tried < MOST_TURNS; tried++) {
            List<ChangePlanner.Plan> plans = plan(outputs);
            boolean waited = false;
            for (int index = 0; index < parts.size(); index++) {
                waited |= rivals.awaitAll(
                        parts.get(index).staging().fileSystem(),
                        plans.get(index).obstacles());
            }
            if (!waited) {
                return plans;
            }
        }
        throw new IOException("Other writers came first " + MOST_TURNS + " times");
    }

    /** Whether the folders are as they were planned, and the turn is the only one in them. */
    private boolean stillHolds(List<Swap> swaps, List<ChangePlanner.Plan> again) throws IOException {
        boolean holds = true;
        for (int index = 0; index < swaps.size(); index++) {
            Swap swap = swaps.get(index);
            for (FileStatus obstacle : again.get(index).obstacles()) {
                if (!swap.turn().owns(obstacle)
                        && swaps.stream().anyMatch(other -> other.turn().owns(obstacle))) {
                    throw new IOException(
                            "Two of them lead to " + obstacle.getPath().getParent() + ". Spell their paths alike");
                }
                holds &= swap.turn().owns(obstacle) || rivals.isHarmless(obstacle);
            }
            holds &= swap.plan()
                    .journal()
                    .changes()
                    .equals(again.get(index).journal().changes());
            // From here on, a run that takes this one for dead finds all its marks.
            if (swap.turn().state() != Turn.State.PENDING) {
                throw new IOException(TAKEN_FOR_DEAD);
            }
        }
        return holds;
    }

    /** The deciding journal goes last. */
    private static void stepBack(List<Swap> swaps) throws IOException {
        while (!swaps.isEmpty()) {
            Swap last = swaps.get(swaps.size() - 1);
            last.lowerMarks();
            if (!last.turn().withdraw()) {
                throw new IOException(TAKEN_FOR_DEAD);
            }
            swaps.remove(swaps.size() - 1);
        }
    }

    /** Throws, unless the failure was only that of hearing that the commit had succeeded. */
    private void takeBackUnlessCommitted(List<Swap> swaps, Progress progress, Exception failure) {
        boolean committing = progress == Progress.COMMITTING;
        // Ctrl-C must not keep the old files away.
        boolean interrupted = Thread.interrupted();
        String outcome = "It is not known whether it was published. Queries will see all of it or none.";
        try {
            if (committing && swaps.get(0).turn().state() == Turn.State.COMMITTED) {
                return;
            }
            boolean certain = !committing || swaps.get(0).turn().decide(Turn.State.ABORTED);
            if (certain) {
                outcome = progress == Progress.PREPARING
                        ? NOTHING
                        : "Queries of Tenon still see the old rows, but other programs may see a part of the change until a run of"
                                + " Tenon reads or writes the target, and undoes it.";
                undo(swaps);
                outcome = NOTHING;
            }
        } catch (IOException again) {
            failure.addSuppressed(again);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        if (failure instanceof TenonException explained && outcome.equals(NOTHING)) {
            throw explained;
        }
        throw TenonException.environment(
                "Cannot publish " + names() + ": " + TenonException.firstLine(failure) + ". " + outcome, failure);
    }

    /** A target that cannot be put right does not keep the others from it. */
    private static void undo(List<Swap> swaps) throws IOException {
        if (swaps.isEmpty()) {
            return;
        }
        Swap first = swaps.get(0);
        try {
            first.turn().decide(Turn.State.ABORTED);
            new Undoing(first.turn(), true).run(first.plan().journal());
        } catch (Undoing.Overtaken byAnother) {
            // That run goes on with it.
        } finally {
            undo(swaps.subList(1, swaps.size()));
        }
    }

    /** The rows are published by now, so a failure to clear up is no failure of the statement. */
    private void finish(List<Swap> swaps) {
        for (Swap swap : swaps) {
            swap.plan().repeated().forEach(target -> warnings.accept(Receipts.repeated(target)));
        }
        // The first tells the others of the outcome, before it does anything else.
        for (Swap swap : swaps) {
            try {
                swap.turn().decide(Turn.State.COMMITTED);
                if (swap.turn().state() == Turn.State.ABORTED) {
                    throw TenonException.environment(
                            "The change to " + swap.turn().staging().path().getParent()
                                    + " was undone by a run that could not"
                                    + " find the statement's first target. Its other targets are published.",
                            null);
                }
                Takeover.finish(swap.turn(), swap.plan().journal(), warnings);
            } catch (IOException failure) {
                warnings.accept("The rows are published, but clearing up in "
                        + swap.turn().staging().path().getParent() + " failed: " + TenonException.firstLine(failure)
                        + ". The next run that writes there finishes that.");
            }
        }
    }

    /** Removes what is left. Called from a shutdown hook, it waits for a {@link #publish} that is under way. */
    @Override
    public synchronized void close() {
        parts.forEach(Part::close);
        parts.clear();
    }
}
