/** Which function a name means, and for which rows a call is computed. */
package dev.tenon.sql.bind.function;
