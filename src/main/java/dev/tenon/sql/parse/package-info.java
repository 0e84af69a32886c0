/** From a statement's text to its syntax, through the ANTLR grammar, and from a table's definition back to text. */
package dev.tenon.sql.parse;
