/**
 * From the text of a script to bound queries.
 *
 * <pre>
 *   text --Script--&gt; RawStatement --Variables, Parser--&gt; Statement --Binder, Namespace--&gt; Query
 * </pre>
 *
 * Statements are parsed one at a time, since each may set variables for the next. Every piece of syntax keeps its
 * {@link dev.tenon.sql.script.Position}, so an error points into the script as the user wrote it.
 */
package dev.tenon.sql;
