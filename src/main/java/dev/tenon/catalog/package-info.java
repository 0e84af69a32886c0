/** What a catalog of databases, tables and views provides. Each kind of catalog is a package below this one. */
package dev.tenon.catalog;
