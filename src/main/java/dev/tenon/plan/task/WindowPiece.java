package dev.tenon.plan.task;

import dev.tenon.plan.Size;
import dev.tenon.vector.Batch;

/**
 * One range of a window's rows, sorted and stored as pages.
 *
 * @param summary one row, which stands for all of them
 * @param index a row like that for each page, and where the page lies
 * @param edges the sort columns of its first row and of its last
 */
public record WindowPiece(Size size, Batch summary, BlockRange index, Batch edges) {}
