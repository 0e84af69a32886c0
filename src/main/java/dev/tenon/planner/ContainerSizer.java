package dev.tenon.planner;

import dev.tenon.common.Setting;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.plan.ClusterLimits;
import dev.tenon.plan.Destination;
import dev.tenon.plan.Resources;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.task.MemoryNeed;
import dev.tenon.planner.rewrite.Node;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The one-third rule: a container is three times the hash tables, sorts and groups that it is to hold. */
public final class ContainerSizer {
    private static final int LEAST_MB = 1024;

    /** Two tasks share a JVM's compiled code and broadcast tables, and containers stay easy to place. */
    private static final int DEFAULT_VCORES = 2;

    /** Room for an estimate that is a little low, so that a planned broadcast stays one. */
    private static final double MARGIN = 1.1;

    private final Settings settings;
    private final ClusterLimits limits;

    private ContainerSizer(Settings settings, ClusterLimits limits) {
        this.settings = settings;
        this.limits = limits;
    }

    public static Resources size(
            Node root, @Nullable Destination destination, Settings settings, ClusterLimits limits) {
        return new ContainerSizer(settings, limits).size(root, destination);
    }

    private Resources size(Node root, @Nullable Destination destination) {
        long given = settings.get(Settings.CONTAINER_MB);
        if (given != Settings.AUTOMATIC) {
            requireAllowed(given, limits.maximumMb(), Settings.CONTAINER_MB, " MB");
            return resources(given, "as set");
        }
        // Plan as if containers were as large as they may be, then ask only for what that plan needs.
        long ceiling = Math.min(settings.get(Settings.CONTAINER_MAX_MB), limits.maximumMb());
        Resources largest = resources(ceiling, "");
        Set<MemoryNeed> needs =
                new StagePlanner(root, settings, largest, destination).initial().needs();
        int slots = largest.size().slots();
        long tables = needs.stream()
                .mapToLong(need -> need.budgetForJoins(slots))
                .max()
                .orElse(0);
        Resources forJoins = holding(tables, "hash tables", ceiling, "the most allowed");
        // Sorts and groups lose less by spilling than the whole statement would by having fewer workers.
        long all =
                needs.stream().mapToLong(need -> need.budgetForAll(slots)).max().orElse(0);
        long spare = limits.totalMemoryMb() / forJoins.workers() / limits.incrementMb() * limits.incrementMb();
        Resources forAll = holding(
                all,
                "sorted or grouped rows",
                Math.min(spare, ceiling),
                spare < ceiling ? "what leaves room for as many containers" : "the most allowed");
        return forAll.size().memoryMb() > forJoins.size().memoryMb() ? forAll : forJoins;
    }

    private Resources holding(long bytes, String what, long ceilingMb, String ceiling) {
        long wanted = 3 * (long) Math.ceil(bytes * MARGIN / Units.MB);
        String reason = "three times " + Units.bytes(bytes * MARGIN) + " of " + what
                + (wanted > ceilingMb ? ", cut to " + ceiling : wanted < LEAST_MB ? ", raised to the least" : "");
        return resources(Math.min(ceilingMb, Math.max(LEAST_MB, wanted)), reason);
    }

    private Resources resources(long wantedMb, String reason) {
        long rounded = Units.divideRoundingUp(Math.max(wantedMb, limits.minimumMb()), limits.incrementMb())
                * limits.incrementMb();
        int memoryMb = (int) Math.min(rounded, limits.maximumMb());
        int vcores = settings.getInt(Settings.CONTAINER_VCORES);
        if (vcores == Settings.AUTOMATIC) {
            vcores = Math.min(DEFAULT_VCORES, limits.maximumVcores());
        }
        requireAllowed(vcores, limits.maximumVcores(), Settings.CONTAINER_VCORES, " vcores");
        long fit = Math.min(limits.totalMemoryMb() / memoryMb, limits.totalVcores() / vcores);
        int workers = (int) Math.max(1, Math.min(fit, settings.get(Settings.MAX_CONTAINERS)));
        return new Resources(WorkerSize.container(memoryMb, vcores, settings), workers, reason);
    }

    private void requireAllowed(long wanted, long most, Setting<Long> setting, String unit) {
        if (wanted > most) {
            throw TenonException.usage(
                    "A container of " + wanted + unit + " is more than the " + most + unit + " that queue "
                            + settings.get(Settings.QUEUE) + " allows. Lower " + String.join(" or ", setting.names())
                            + ", or leave it unset for Tenon to choose.");
        }
    }
}
