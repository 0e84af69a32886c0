package dev.tenon.sql.syntax;

import java.util.List;

/** Which part of a table a TABLESAMPLE asks for. */
public sealed interface Sample {
    /** Buckets count from 1. Without {@code keys}, those of the table's CLUSTERED BY are meant. */
    record Bucket(long number, long buckets, List<Term> keys) implements Sample {}

    /** From 0 to 1. */
    record Share(double share) implements Sample {}

    record RowCount(long rows) implements Sample {}

    record ByteCount(long bytes) implements Sample {}
}
