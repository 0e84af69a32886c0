/** What a table is: its definition, partitions, files, and the chunks of them that tasks read. */
package dev.tenon.storage.table;
