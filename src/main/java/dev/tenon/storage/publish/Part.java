package dev.tenon.storage.publish;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.TenonException;
import dev.tenon.fs.Directories;
import dev.tenon.fs.Lease;
import dev.tenon.storage.table.Names;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/** The targets of a statement that lie in one directory, with their staging directory. Most statements have one part. */
final class Part implements AutoCloseable {
    /** Two inserts of a statement may have equal targets. */
    private final IdentityHashMap<Target, Site> sites = new IdentityHashMap<>();

    private final Staging staging;
    private final Consumer<String> warnings;

    /** Innermost first. */
    private final List<Path> madeForStaging = new ArrayList<>();

    private @Nullable Lease lease;
    private @Nullable StagedFiles staged;

    /** The root contains all the sites. */
    Part(Path root, List<Site> sites, Configuration configuration, Consumer<String> warnings) throws IOException {
        sites.forEach(site -> this.sites.put(site.target(), site));
        this.warnings = warnings;
        FileSystem fileSystem = sites.get(0).fileSystem();
        Path existing = root;
        Path place = root;
        try {
            for (; !fileSystem.exists(existing); existing = existing.getParent()) {
                madeForStaging.add(existing);
            }
            // A new target appears only with its rows, and inherits from its parent just as its files do. An object
            // store has no directories to speak of, and may give rights to the target's prefix alone.
            if (madeForStaging.contains(root) && Renames.areAtomic(fileSystem, existing, configuration)) {
                madeForStaging.remove(root);
                place = root.getParent();
            }
        } catch (AccessControlException | AccessDeniedException aboveTheTarget) {
            // Making the staging directory will tell whether that matters.
        }
        staging = new Staging(fileSystem, new Path(place, Names.newStaging()), configuration);
    }

    void create() throws IOException {
        lease = staging.create();
        try {
            staging.reclaimNeighbours(lease, warnings);
            for (Site site : sites.values()) {
                if (site.target().listedFolder() == null) {
                    FirstFormat.reclaimBeside(site.fileSystem(), site.root(), lease);
                }
            }
        } catch (IOException failure) {
            warnings.accept("Cannot remove what dead runs left in "
                    + staging.path().getParent() + ": " + TenonException.firstLine(failure));
        }
    }

    Staging staging() {
        return staging;
    }

    /** Whether a site could be {@linkplain #add added}. */
    boolean reaches(Site site) {
        return Directories.contains(staging.path().getParent(), site.root());
    }

    void add(Site site) {
        sites.put(site.target(), site);
    }

    Optional<Site> siteOf(Target target) {
        return Optional.ofNullable(sites.get(target));
    }

    boolean has(Target target) {
        return siteOf(target).isPresent();
    }

    void requireLease() throws IOException {
        if (!requireNonNull(lease).isHeld()) {
            throw new IOException(
                    "Its staged files were removed: the directory was dropped, or this run was silent for so long"
                            + " that another took it for dead");
        }
    }

    /** Fails if rows are there that must not be. */
    ChangePlanner.Plan plan(List<Output> outputs, List<String> stagings) throws IOException {
        requireLease();
        if (staged == null) {
            staged = new StagedFiles(staging);
        }
        ChangePlanner planner = new ChangePlanner(staging, staged);
        List<Output> own =
                outputs.stream().filter(output -> has(output.target())).toList();
        ChangePlanner.Plan plan = planner.plan(
                own.stream()
                        .map(output -> siteOf(output.target()).orElseThrow())
                        .toList(),
                own,
                stagings);
        Optional<Path> refused = planner.refusedRows();
        if (refused.isPresent() && plan.obstacles().isEmpty()) {
            throw TenonException.usage("Another run has written " + refused.get()
                    + " meanwhile, where this statement needs a table without rows. Nothing was published.");
        }
        return plan;
    }

    /** The staging directory stays while a journal in it is needed. */
    @Override
    public void close() {
        if (lease != null) {
            lease.close();
        }
        try {
            staging.removeIfIdle(warnings);
        } catch (IOException failure) {
            warnings.accept("Cannot remove " + staging.path() + ": " + TenonException.firstLine(failure));
        }
        madeForStaging.forEach(folder -> Directories.removeIfEmpty(staging.fileSystem(), folder));
    }
}
