/** JSON lines: an object on each line of a text file, as the SerDes of Hive, HCatalog and OpenX have it. */
package dev.tenon.storage.format.json;
