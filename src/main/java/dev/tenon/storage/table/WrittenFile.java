package dev.tenon.storage.table;

import dev.tenon.expression.Literal;
import java.util.List;

/**
 * A file that a winning attempt left in the staging directory.
 *
 * @param partition the values of the dynamic partition columns that all its rows share
 * @param bucket 0 if the table has no buckets
 */
public record WrittenFile(String path, List<Literal> partition, int bucket, long rows, long bytes) {}
