/** What all formats with a row on each line share: finding the lines, sharing a file among tasks, and the text of single values. */
package dev.tenon.storage.format.text.line;
