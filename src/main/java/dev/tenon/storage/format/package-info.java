/** What every file format provides, and the list of them. Each format is a package below this one. */
package dev.tenon.storage.format;
