/** The folders and files of Hive's transactional tables: which of them a snapshot sees, which of their rows, and where new ones go. */
package dev.tenon.storage.acid;
