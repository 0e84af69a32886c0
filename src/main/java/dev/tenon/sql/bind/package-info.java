/** From syntax to a logical plan: finds what names mean, gives everything a type, and turns subqueries into joins. */
package dev.tenon.sql.bind;
