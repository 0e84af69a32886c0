package dev.tenon.planner.rewrite;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.plan.logical.Forbid;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.planner.sharing.RepeatedGroupings;
import dev.tenon.planner.sharing.SharedFilters;
import dev.tenon.planner.sharing.Sharing;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The rules that change how a query is computed and not its rows. {@code tenon.planner.rules=false} turns them off. */
public final class Optimizer {
    private Optimizer() {}

    /** The rules that need nothing but the query. They come before listing, so that their filters prune partitions. */
    public static Query simplify(Query query, Settings settings) {
        Relation root = Sharing.settle(query.root());
        // Where the filters stand decides which rows a check sees, and so whether the statement fails.
        if (!settings.get(Settings.RULES) && root.descendants().stream().noneMatch(Forbid.class::isInstance)) {
            return query.withRoot(root);
        }
        return query.withRoot(SharedFilters.apply(root, Optimizer::pushDown));
    }

    /** The second push carries across join keys what the first has brought to light. */
    private static Relation pushDown(Relation relation) {
        return FilterPushDown.apply(OuterJoins.simplify(FilterPushDown.apply(relation)));
    }

    /** The rules that go by what the tables hold. */
    public static Query arrange(Query query, Map<Table, TableFiles> files, Settings settings) {
        if (!settings.get(Settings.RULES)) {
            return query;
        }
        long line = settings.leastHotKeyRows();
        List<Query.NamedHotKeys> hotKeys = new ArrayList<>(query.hotKeys());
        for (Relation relation : query.root().descendants()) {
            if (relation instanceof Scan scan) {
                hotKeys.addAll(frequentKeys(scan, requireNonNull(files.get(scan.table())), line));
            }
        }
        Relation root = RepeatedGroupings.share(Sharing.inEachPlan(query.root(), EmptyBranches::drop));
        root = CollectingWindows.apply(OrJoins.apply(Sharing.inEachPlan(root, new JoinOrder(files)::apply)));
        // A hint names the sides of joins as the query has them.
        if (query.broadcast().isEmpty()) {
            root = Sharing.inEachPlan(root, new EarlyGrouping(files)::apply);
        }
        return new Query(root, query.output(), query.names(), hotKeys, query.broadcast());
    }

    private static List<Query.NamedHotKeys> frequentKeys(Scan scan, TableFiles files, long line) {
        return IntStream.range(0, scan.columns().size())
                .mapToObj(index -> new Query.NamedHotKeys(
                        List.of(scan.columns().get(index)),
                        files.statisticsOf(scan.positions().get(index)).frequent().stream()
                                .filter(frequent -> frequent.share() * files.rows() > line)
                                .map(frequent -> List.of(frequent.value()))
                                .toList()))
                .filter(keys -> !keys.values().isEmpty())
                .toList();
    }
}
