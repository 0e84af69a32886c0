/** Putting a statement's files where a table's catalog has them, and telling the catalog. */
package dev.tenon.session.write;
