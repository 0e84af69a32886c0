/** Rules for a single expression, which need nothing of the query around it. */
package dev.tenon.sql.bind.term;
