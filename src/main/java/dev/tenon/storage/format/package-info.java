/** What every file format provides. */
package dev.tenon.storage.format;
