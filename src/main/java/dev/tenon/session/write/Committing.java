package dev.tenon.session.write;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.PartitionList;
import dev.tenon.catalog.PartitionNames;
import dev.tenon.catalog.Transaction;
import dev.tenon.catalog.Written;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.acid.Layer;
import dev.tenon.storage.acid.NewLayer;
import dev.tenon.storage.publish.Receipts;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.WrittenFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/** Gives transactional tables a statement's files, and commits them. It takes the place of {@link Publishing}. */
public final class Committing {
    private final Transaction transaction;
    private final Configuration configuration;
    private final List<Written> changes = new ArrayList<>();
    private final List<NewLayer> layers = new ArrayList<>();

    /** The folders of the partitions that have got a base, which hides any delta of its own write. */
    private final Set<String> overwritten = new HashSet<>();

    private Committing(Transaction transaction, Configuration configuration) {
        this.transaction = transaction;
        this.configuration = configuration;
    }

    /** Takes, for each target of a statement, whether it is transactional. */
    public static void requireAllOrNone(List<Boolean> transactional) {
        if (transactional.contains(true) && transactional.contains(false)) {
            throw TenonException.usage(
                    "One statement cannot write both a transactional table and another target, since the two"
                            + " could not change together. Nothing was changed. Use a statement for each kind.");
        }
    }

    /** The place of each delivery in the list is its statement's number. */
    public static void commit(List<Delivery> deliveries, Configuration configuration, Consumer<String> warnings) {
        Committing committing =
                new Committing(requireNonNull(deliveries.get(0).write()).transaction(), configuration);
        try {
            for (int statement = 0; statement < deliveries.size(); statement++) {
                committing.add(deliveries.get(statement), statement, warnings);
            }
            Parallel.forEach(committing.layers, layer -> layer.requireFree(configuration));
        } catch (IOException failure) {
            throw unpublished(failure);
        }
        committing.placeAndCommit(warnings);
    }

    private void add(Delivery delivery, int statement, Consumer<String> warnings) throws IOException {
        TableWrite write = requireNonNull(delivery.write());
        Target target = delivery.output().target();
        boolean replaces = target.existing().replaces();
        Optional<String> receipt =
                delivery.output().receipt().filter(unused -> target.existing() == Target.Existing.KEPT);
        long id = transaction.writeId(write.name());
        Map<List<Literal>, List<WrittenFile>> files = delivery.byPartition();
        delivery.emptied().forEach(partition -> files.put(partition.partition().values(), List.of()));
        Map<List<Literal>, PartitionList.Listed> known = write.find(files.keySet());
        Storage storage = new Storage(
                target.format().format(),
                target.format().fields(),
                target.format().properties());
        List<Written.Part> parts = new ArrayList<>();
        for (Map.Entry<List<Literal>, List<WrittenFile>> some : files.entrySet()) {
            PartitionList.Listed listed = known.get(some.getKey());
            String folder = some.getKey().isEmpty() ? write.location() : write.folderOf(some.getKey(), listed);
            if (receipt.isPresent()
                    && NewLayer.isReceived(
                            folder,
                            receipt.get(),
                            transaction.horizon(write.name()).writes(),
                            configuration)) {
                warnings.accept(Receipts.repeated(target));
                continue;
            }
            if (overwritten.contains(folder)) {
                throw TenonException.usage("One statement cannot overwrite " + folder
                        + " of a transactional table and add to it too. Nothing was changed. Use UNION ALL.");
            }
            Written.Need need = listed == null
                    ? Written.Need.ADDING
                    : delivery.emptied().isEmpty() ? write.need(listed, storage, replaces) : Written.Need.NOTHING;
            if (listed != null && need == Written.Need.STORAGE) {
                throw TenonException.usage("The partition " + listed.name() + " of " + write.name()
                        + " has another format, other columns or other buckets than the table has now, which a transaction"
                        + " cannot change. Nothing was changed. Drop the partition in Hive first.");
            }
            parts.add(Publishing.part(
                    listed != null ? listed.name() : PartitionNames.of(write.table(), some.getKey()),
                    need,
                    some.getValue()));
            if (replaces) {
                overwritten.add(folder);
            }
            if (replaces || !some.getValue().isEmpty()) {
                layers.add(new NewLayer(
                        folder,
                        replaces ? Layer.baseName(id) : Layer.deltaName(id, statement),
                        target.format(),
                        some.getValue(),
                        receipt));
            }
        }
        if (!parts.isEmpty() || write.creation() != null) {
            changes.add(new Written(write.table(), write.creation(), parts, replaces));
        }
    }

    private void placeAndCommit(Consumer<String> warnings) {
        try {
            transaction.announce(changes);
            Parallel.forEach(layers, layer -> layer.place(configuration));
            transaction.commit();
        } catch (Transaction.Undecided unknown) {
            throw unknown;
        } catch (IOException | TenonException failure) {
            try {
                // Without threads, which Ctrl-C would stop.
                for (NewLayer layer : layers) {
                    layer.remove(configuration);
                }
                transaction.withdraw();
            } catch (IOException | TenonException again) {
                warnings.accept("Cannot clear up after the failed transaction: " + TenonException.firstLine(again));
            }
            throw unpublished(failure);
        }
    }

    private static TenonException unpublished(Exception failure) {
        return failure instanceof TenonException explained
                ? new TenonException(explained.category(), explained.getMessage() + " No rows were published.", failure)
                : TenonException.environment(
                        "Cannot place the new files: " + TenonException.firstLine(failure)
                                + ". No rows were published.",
                        failure);
    }
}
