package dev.tenon.session;

import dev.tenon.common.Settings;
import dev.tenon.fs.FileSystems;
import dev.tenon.local.LocalRunner;
import dev.tenon.plan.ClusterLimits;
import dev.tenon.plan.Destination;
import dev.tenon.plan.Resources;
import dev.tenon.plan.job.Wire;
import dev.tenon.plan.logical.Query;
import dev.tenon.planner.ClientFetch;
import dev.tenon.planner.ContainerSizer;
import dev.tenon.planner.StageGraph;
import dev.tenon.planner.StagePlanner;
import dev.tenon.planner.rewrite.Node;
import dev.tenon.planner.rewrite.Optimizer;
import dev.tenon.planner.rewrite.Rewriter;
import dev.tenon.planner.rewrite.ScanFilters;
import dev.tenon.planner.rewrite.StrictChecks;
import dev.tenon.session.state.Warnings;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.scan.Snapshot;
import dev.tenon.storage.scan.Tables;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.yarn.YarnRunner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What is known of a request before anything is started or changed: its files, where it is to run, and its first plan. */
record PreparedQuery(Query query, Map<Table, TableFiles> files, boolean onYarn, Resources resources, StageGraph graph) {
    /** A query without what it does not need, and the files that it may then read. */
    record Listed(Query query, Map<Table, TableFiles> files) {}

    /**
     * The queries of a statement, all over one version of their tables.
     *
     * @param snapshots that version, and the one from which the statement has computed a temporary table, if it has
     */
    record Inputs(List<Snapshot> snapshots, List<Listed> queries) {
        Snapshot snapshot() {
            return snapshots.get(0);
        }

        /** Those of the tables, and of the partitions that were read outside them. */
        List<String> locations() {
            return queries.stream()
                    .flatMap(query -> query.files().keySet().stream())
                    .flatMap(table ->
                            Stream.concat(Stream.of(table.location()), snapshot().listedOutside(table).stream()))
                    .toList();
        }
    }

    static Inputs list(List<Request> requests, List<Snapshot> earlier, Tables tables, Warnings warnings) {
        return Snapshot.take(
                requests.get(0).configuration(),
                warnings,
                snapshot -> new Inputs(
                        Stream.concat(Stream.of(snapshot), earlier.stream()).toList(),
                        requests.stream()
                                .map(request -> list(request, tables, snapshot))
                                .toList()));
    }

    private static Listed list(Request request, Tables tables, Snapshot snapshot) {
        Settings settings = request.settings();
        Map<Table, TableFiles> files = new HashMap<>();
        Query simplified = Optimizer.simplify(request.query(), settings);
        StrictChecks.requirePartitionFilters(simplified, settings);
        ScanFilters.of(simplified)
                .forEach((table, filter) ->
                        files.put(table, tables.list(table, filter, snapshot).sampled(table)));
        return new Listed(simplified, files);
    }

    /** The cluster is asked for its {@code limits} only if the query is to run there. */
    static PreparedQuery of(Request request, Listed listed, Venue venue, Supplier<ClusterLimits> limits) {
        Settings settings = request.settings();
        Map<Table, TableFiles> files = listed.files();
        Query query = Optimizer.arrange(listed.query(), files, settings);
        StrictChecks.refuseCrossProducts(query, settings);
        Node root = Rewriter.rewrite(query, files);
        boolean onYarn = venue == Venue.CHOSEN_BY_INPUT
                ? (mayReadAddedFiles(request)
                                || !(isSmall(files, settings)
                                        || (request.target() == null && ClientFetch.suits(root, settings))))
                        && suitsYarn(request, files)
                : venue == Venue.YARN;
        Destination destination = request.target() == null ? null : new Destination("", request.target());
        Resources resources = onYarn
                ? ContainerSizer.size(root, destination, settings, limits.get())
                : LocalRunner.resources(settings);
        return new PreparedQuery(
                query, files, onYarn, resources, new StagePlanner(root, settings, resources, destination).initial());
    }

    /** Only a container has them in its working directory. */
    private static boolean mayReadAddedFiles(Request request) {
        return Stream.of("hive.added.files.path", "hive.added.archives.path")
                        .anyMatch(name -> !request.settings()
                                .values()
                                .getOrDefault(name, "")
                                .isEmpty())
                && Wire.holdsUserCall(request.query());
    }

    private static boolean isSmall(Map<Table, TableFiles> files, Settings settings) {
        return settings.get(Settings.AUTO_LOCAL)
                && files.values().stream().mapToLong(TableFiles::fileBytes).sum()
                        <= settings.get(Settings.LOCAL_MAX_BYTES)
                && files.values().stream().mapToLong(TableFiles::fileCount).sum()
                        <= settings.get(Settings.LOCAL_MAX_FILES);
    }

    private static boolean suitsYarn(Request request, Map<Table, TableFiles> files) {
        Stream<String> paths = Stream.concat(
                files.entrySet().stream()
                        .flatMap(table -> Stream.concat(
                                Stream.of(table.getKey().location()), table.getValue().fileSystems().stream())),
                Stream.ofNullable(request.target()).map(Target::directory));
        // Containers on other machines cannot see this one's files.
        return paths.noneMatch(path ->
                        FileSystems.qualify(path, request.configuration()).startsWith("file:"))
                && YarnRunner.isConfigured(request.configuration());
    }
}
