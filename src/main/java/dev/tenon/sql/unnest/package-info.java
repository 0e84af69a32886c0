/** Turns a subquery that reads the query around it into joins, so that it is computed once for all outer rows. */
package dev.tenon.sql.unnest;
