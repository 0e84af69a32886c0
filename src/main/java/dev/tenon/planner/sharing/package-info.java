/** Which parts of a query are computed once for several readers, and which rows those parts keep. */
package dev.tenon.planner.sharing;
