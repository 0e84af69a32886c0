/**
 * Window functions over sorted rows that need not be in memory, or in one task.
 *
 * <p>The rows are kept as pages, each with a summary of one row: how many partitions and groups of peers start in it, and the
 * state of each aggregate over it. Every function comes down to counting such starts, finding the nth, fetching the value at a
 * position, or folding the rows between two positions, and the summaries let each of these skip whole pages.
 *
 * <pre>
 *   piece 0             piece 1 (this task)        piece 2
 *   [ summary ]         [page][page][page]         [page] [ summary of the rest ]
 *     a running sum starts from this                 a lead looks into this
 * </pre>
 *
 * <p>A hot partition is cut into pieces, each with a summary of the same kind. A task opens another's piece only where a
 * frame ends inside it. So the same code serves rows in memory, rows that spilled, and rows that other tasks sorted.
 */
package dev.tenon.operator.window;
