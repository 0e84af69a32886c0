/** The statements that define, alter, empty, load, drop and describe tables, in whichever catalog. None runs a query. */
package dev.tenon.session.ddl;
