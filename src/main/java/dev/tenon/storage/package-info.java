/** Tables and their files. Each part is a package of its own. */
package dev.tenon.storage;
