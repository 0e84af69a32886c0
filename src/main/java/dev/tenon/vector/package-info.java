/**
 * Types, immutable column vectors, batches and the memory ledger.
 *
 * <p>Five layouts carry every type, so a kernel that only moves values is written five times at most. Strings and lists
 * are slices of shared storage: picking rows copies eight bytes a row, however long the values are.
 */
package dev.tenon.vector;
