/** A script as text: cutting it into statements, putting in variables, and knowing the line and column of everything. */
package dev.tenon.sql.script;
