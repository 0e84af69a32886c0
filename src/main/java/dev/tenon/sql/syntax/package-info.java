/** Statements as they were written, before any name in them has a meaning. */
package dev.tenon.sql.syntax;
