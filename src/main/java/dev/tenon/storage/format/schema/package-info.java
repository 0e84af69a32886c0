/** How the columns of a file become those of a table that has changed since, in any format. */
package dev.tenon.storage.format.schema;
