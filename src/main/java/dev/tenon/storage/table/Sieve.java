package dev.tenon.storage.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which rows of a transactional table's file are left out: those of other {@code writes}, and those that these have deleted.
 *
 * @param deletes the files that may name its rows
 * @param first the id of its first row, if the file holds no ids itself. The others follow
 */
public record Sieve(
        Committed writes,
        List<FileIdentity> deletes,
        @Nullable RowId first) {}
