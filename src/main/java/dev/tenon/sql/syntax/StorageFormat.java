package dev.tenon.sql.syntax;

import dev.tenon.storage.table.Table;
import java.util.Map;

/**
 * What ROW FORMAT and STORED AS say. Without either it is text, as in Hive.
 *
 * @param format the name of a file format
 * @param properties as in {@link Table#properties}
 */
public record StorageFormat(String format, Map<String, String> properties) {}
