package dev.tenon.common;

import java.util.List;
import java.util.Set;

/**
 * The settings of Hive 4.1 and of MapReduce that change which rows a script gives, or which files it leaves. Each is obeyed or
 * refused. All others only tune or guard a run, and may be ignored.
 */
public final class RowSettings {
    /** A setting of which Tenon has one behaviour, and the values that ask for it. With none, it must be empty. */
    public record Fixed(String name, List<String> values, String remedy) {}

    /** Their parsers refuse the values that Tenon lacks. */
    private static final List<Setting<?>> OBEYED = List.of(
            Settings.TIME_ZONE,
            Settings.FORMATTER,
            Settings.RESOLVER_STYLE,
            Settings.STRICT_TIMESTAMPS,
            Settings.INTEGERS_AS_SECONDS,
            Settings.ORDER_POSITIONS,
            Settings.GROUP_POSITIONS,
            Settings.ALL_POSITIONS,
            Settings.NULLS_LAST,
            Settings.COMPATIBILITY,
            Settings.QUOTED_NAMES,
            Settings.FILE_FORMAT,
            Settings.MANAGED_FILE_FORMAT,
            Settings.DEFAULT_PARTITION,
            Settings.PRINT_HEADER,
            Settings.QUALIFIED_HEADER,
            Settings.COMPRESS_OUTPUT,
            Settings.OUTPUT_EXTENSION,
            Settings.SHORT_BOOLEANS,
            Settings.WAREHOUSE_DIRECTORY);

    /** The readers and writers of files look these up themselves. */
    private static final Set<String> OBEYED_BY_FORMATS = Set.of(
            "hive.exec.schema.evolution",
            "orc.force.positional.evolution",
            "parquet.column.index.access",
            "hive.parquet.timestamp.skip.conversion",
            "hive.parquet.timestamp.legacy.conversion.enabled",
            "hive.parquet.date.proleptic.gregorian.default",
            "hive.parquet.write.int64.timestamp",
            "hive.parquet.timestamp.time.unit",
            "textinputformat.record.delimiter");

    private static final String[] INPUT_FORMATS = {
        "org.apache.hadoop.hive.ql.io.HiveInputFormat",
        "org.apache.hadoop.hive.ql.io.CombineHiveInputFormat",
        "org.apache.hadoop.hive.ql.io.BucketizedHiveInputFormat"
    };

    public static final List<Fixed> FIXED = List.of(
            only("hive.autogen.columnalias.prefix.label", "Name the columns with AS", "_c"),
            only("hive.autogen.columnalias.prefix.includefuncname", "Name the columns with AS", "false"),
            only("hive.variable.substitute", "To keep ${ in a text, write its $ as \\044", "true"),
            only("hive.use.googleregex.engine", "Write Java's regular expressions", "false"),
            only("hive.optimize.bi.enabled", "Tenon's aggregates are exact", "false"),
            only("hive.remove.orderby.in.subquery", "Put the ORDER BY on the outermost query", "true"),
            only("hive.test.mode", "Name the tables and filter the rows in the script", "false"),
            only("hive.test.currenttimestamp", "Pass the time in a variable"),
            only("hive.input.format", "Tenon chooses the reader by STORED AS", INPUT_FORMATS),
            only("hive.tez.input.format", "Tenon chooses the reader by STORED AS", INPUT_FORMATS),
            only("hive.io.exception.handlers", "Repair or move a file that cannot be read"),
            only("mapreduce.input.linerecordreader.line.maxlength", "Filter long rows with length", "2147483647"),
            only("mapred.linerecordreader.maxlength", "Filter long rows with length", "2147483647"),
            only("mapreduce.input.pathFilter.class", "Start the name of a file that is not to be read with _ or a dot"),
            only("mapred.input.pathFilter.class", "Start the name of a file that is not to be read with _ or a dot"),
            only(
                    "hive.default.serde",
                    "Say ROW FORMAT SERDE in CREATE TABLE",
                    "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"),
            only("hive.default.storage.handler.class", "Tenon has only tables of files"),
            only("hive.create.as.acid", "Say CREATE TRANSACTIONAL TABLE", "false"),
            only("hive.create.as.insert.only", "Say CREATE TRANSACTIONAL TABLE", "false"),
            only(
                    "hive.create.as.external.legacy",
                    "Say EXTERNAL and TBLPROPERTIES ('external.table.purge'='true')",
                    "false"),
            only("hive.external.table.purge.default", "Say TBLPROPERTIES ('external.table.purge'='true')", "false"),
            only("hive.table.parameters.default", "Give them as TBLPROPERTIES"),
            only("hive.ddl.createtablelike.properties.whitelist", "Give them as TBLPROPERTIES"),
            only("hive.metastore.warehouse.external.dir", "Give a LOCATION, or set hive.metastore.warehouse.dir"),
            only("hive.typecheck.on.insert", "Declare the partition column as a string to keep its spelling", "true"),
            only(
                    "hive.exec.dynamic.partition.type.conversion",
                    "Declare the partition column as a string to keep its spelling",
                    "true"),
            only("hive.mapred.partitioner", "Say DISTRIBUTE BY", "org.apache.hadoop.hive.ql.io.DefaultHivePartitioner"),
            only("hive.error.on.empty.partition", "Check the rows written in the report", "false"),
            only("hive.insert.into.external.tables", "Protect the table by its permissions", "true"),
            only("hive.cli.print.escape.crlf", "Use --format csv or json", "false"),
            only("hive.fetch.output.serde", "Use --format", "org.apache.hadoop.hive.serde2.DelimitedJSONSerDe"),
            only("hive.ddl.output.format", "Use --format json", "text"));

    private RowSettings() {}

    private static Fixed only(String name, String remedy, String... values) {
        return new Fixed(name, List.of(values), remedy);
    }

    public static boolean includes(String name) {
        return OBEYED.stream().anyMatch(setting -> setting.names().contains(name))
                || OBEYED_BY_FORMATS.contains(name)
                || FIXED.stream().anyMatch(fixed -> fixed.name().equals(name));
    }

    /** Refuses a value under which Hive would give other rows or files than Tenon. */
    static void check(String name, String value) {
        for (Fixed fixed : FIXED) {
            if (fixed.name().equals(name)
                    && !value.isEmpty()
                    && fixed.values().stream().noneMatch(value.strip()::equalsIgnoreCase)) {
                throw TenonException.usage(name + "=" + value
                        + " is not supported, and ignoring it could give other rows or files than Hive's. "
                        + fixed.remedy() + ". Leave the setting out"
                        + (fixed.values().isEmpty() ? "." : ", or give " + String.join(" or ", fixed.values()) + "."));
            }
        }
    }
}
