package dev.tenon.storage.acid;

import dev.tenon.storage.table.Committed;

/** What a statement sees of one table: the {@code writes} to it, and the {@code transactions} that may have compacted it. */
public record Horizon(Committed transactions, Committed writes) {}
