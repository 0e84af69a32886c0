package dev.tenon.storage.format.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.tenon.storage.format.parquet.encoding.Malformed;
import dev.tenon.storage.format.parquet.file.Levels;
import dev.tenon.value.NullFlags;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some whole rows of one leaf, from which the NULLs and lengths of all the nodes above it can be told.
 *
 * @param repetitions none if the leaf is in no list
 * @param definitions none if every entry is a value
 * @param values one for each of the leaf's slots
 */
record Entries(int count, int @Nullable [] repetitions, int @Nullable [] definitions, Vector values) {
    /** For a leaf within a list, whose entries have both levels. */
    static Entries concatenate(List<Entries> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        int[] repetitions = parts.stream()
                .map(Entries::repetitions)
                .flatMapToInt(Arrays::stream)
                .toArray();
        int[] definitions = parts.stream()
                .map(Entries::definitions)
                .flatMapToInt(Arrays::stream)
                .toArray();
        return new Entries(
                repetitions.length,
                repetitions,
                definitions,
                Vectors.concatenate(parts.stream().map(Entries::values).toList()));
    }

    /** For each value of a node, whether it is NULL. */
    static boolean[] nullsOf(Levels node, int @Nullable [] repetitions, int[] definitions) {
        boolean[] nulls = new boolean[definitions.length];
        int present = node.present();
        if (repetitions == null) {
            for (int entry = 0; entry < nulls.length; entry++) {
                nulls[entry] = definitions[entry] < present;
            }
            return nulls;
        }
        int slots = 0;
        for (int entry = 0; entry < nulls.length; entry++) {
            nulls[slots] = definitions[entry] < present;
            slots += repetitions[entry] <= node.repetition() & definitions[entry] >= node.slot() ? 1 : 0;
        }
        return slots == nulls.length ? nulls : Arrays.copyOf(nulls, slots);
    }

    /** Without their members. */
    StructVector structs(Levels node) {
        boolean[] nulls = definitions == null ? null : nullsOf(node, repetitions, definitions);
        return nulls == null
                ? new StructVector(count, List.of(), null)
                : new StructVector(nulls.length, List.of(), Nulls.ifAny(nulls));
    }

    ListVector lists(Levels node, Vector elements) {
        int[] repeated = requireNonNull(repetitions);
        int[] defined = requireNonNull(definitions);
        boolean[] nulls = nullsOf(node, repeated, defined);
        long[] slices = new long[nulls.length];
        int list = -1;
        int total = 0;
        for (int entry = 0; entry < count; entry++) {
            if (repeated[entry] <= node.repetition() && defined[entry] >= node.slot()) {
                slices[++list] = Slices.of(total, 0);
            }
            if (repeated[entry] <= node.repetition() + 1 && defined[entry] > node.present()) {
                Malformed.unless(list >= 0, "an element lies in no list");
                slices[list]++;
                total++;
            }
        }
        Malformed.unless(total == elements.size(), "lists do not have the elements that they say");
        return new ListVector(elements, slices, Nulls.ifAny(nulls));
    }

    static int countOf(boolean[] nulls) {
        int count = 0;
        for (boolean isNull : nulls) {
            count += isNull ? 1 : 0;
        }
        return count;
    }

    /** Puts values into the slots that are not NULL. */
    static Vector spread(Vector dense, boolean[] nulls) {
        NullFlags all = new NullFlags(nulls.length, nulls);
        for (int slot = 0, next = 0; dense.nulls() != null && slot < nulls.length; slot++) {
            if (!nulls[slot] && dense.isNull(next++)) {
                all.set(slot);
            }
        }
        if (dense instanceof BytesVector strings) {
            return new BytesVector(strings.data(), spread(strings.slices(), nulls), all.toArray());
        }
        return dense instanceof PairVector pairs
                ? new PairVector(spread(pairs.high(), nulls), spread(pairs.low(), nulls), all.toArray())
                : new LongVector(spread(((LongVector) dense).values(), nulls), all.toArray());
    }

    private static long[] spread(long[] dense, boolean[] nulls) {
        long[] words = new long[nulls.length];
        // Without a branch on the flag, which would be hard to predict.
        for (int slot = 0, next = 0; next < dense.length; slot++) {
            int step = nulls[slot] ? 0 : 1;
            words[slot] = dense[next] & -step;
            next += step;
        }
        return words;
    }
}
