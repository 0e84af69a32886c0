package dev.tenon.catalog;

import dev.tenon.expression.Literal;
import dev.tenon.storage.table.Table;
import java.util.List;
import java.util.Set;

/**
 * What an insert has published in a table. The files lie below the table's location, in its format and with its columns.
 *
 * @param partitions the values of each that has got rows, or that the statement named in full. None if the table has no partitions
 * @param replaced whether the rows that were in those folders are gone
 */
public record Written(Table table, Set<List<Literal>> partitions, boolean replaced) {}
