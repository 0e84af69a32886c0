package dev.tenon.common;

import static dev.tenon.common.Setting.choice;
import static dev.tenon.common.Setting.flag;
import static dev.tenon.common.Setting.number;
import static dev.tenon.common.Setting.size;
import static dev.tenon.common.Setting.text;
import static dev.tenon.common.Units.MB;

import java.time.ZoneId;
import java.time.format.ResolverStyle;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the user has set, and the list of all settings that Tenon acts on. {@code SET -v} and {@code docs/settings.md} are made from it. */
public record Settings(Map<String, String> values) {
    /** The default of a number that Tenon works out for itself. */
    public static final long AUTOMATIC = -1;

    public static final Settings DEFAULTS = new Settings(Map.of());

    private static final long ANY = Long.MAX_VALUE;
    private static final Map<String, Setting<?>> KNOWN = new LinkedHashMap<>();

    public enum Strategy {
        AUTO,
        BROADCAST,
        BUCKET_MAP,
        SORT_MERGE_BUCKET,
        SHUFFLE,
        RANGE
    }

    public enum Strictness {
        STRICT,
        NONSTRICT
    }

    public enum Fetch {
        NONE,
        MINIMAL,
        MORE
    }

    public enum Shuffle {
        AUTO,
        SERVICE,
        FILESYSTEM
    }

    public enum Formatter {
        DATETIME,
        SIMPLE
    }

    // Skew.
    public static final Setting<Boolean> SKEW_JOIN = known(
            flag("hive.optimize.skewjoin", true),
            "Finds hot keys and joins them in a follow-up. False sends every key through the shuffle");
    public static final Setting<Long> SKEW_KEY = known(
            number("hive.skewjoin.key", AUTOMATIC, 1, ANY),
            "A key with more rows than this on one side is hot. Unset, 100000, rising with very large inputs");
    public static final Setting<Long> FOLLOW_UP_TASKS = known(
            number("hive.skewjoin.mapjoin.map.tasks", 10_000, 1, 1_000_000),
            "The most tasks in one step of a follow-up");
    public static final Setting<Long> FOLLOW_UP_MIN_SPLIT = known(
            size("hive.skewjoin.mapjoin.min.split", 32 * MB, 1, 1),
            "The least work for a follow-up task, in decoded bytes read and produced");

    // Choice of join.
    public static final Setting<Strategy> STRATEGY = known(
            choice("tenon.join.strategy", Strategy.AUTO),
            "Forces broadcast, bucket-map, sort-merge-bucket or shuffle for joins with an equality. An impossible choice is an error; a side that only turns out too large is shuffled. With range, every join that has an inequality is a range join, and none goes by buckets");
    public static final Setting<Boolean> BROADCAST =
            known(flag("hive.auto.convert.join", true), "Allows broadcast joins");
    public static final Setting<Long> BROADCAST_MEMORY_LIMIT = known(
            size("hive.auto.convert.join.noconditionaltask.size", ANY, 1, 0),
            "The most bytes of a broadcast side in memory. Unset, the budget");
    public static final Setting<Long> BROADCAST_FILE_LIMIT = known(
            size("hive.mapjoin.smalltable.filesize", ANY, 1, 0),
            "The most bytes of a broadcast side on disk. Unset, no limit");
    public static final Setting<Boolean> BUCKET_MAP_JOIN =
            known(flag("hive.optimize.bucketmapjoin", true), "Allows bucket map joins");
    public static final Setting<Boolean> MERGE_JOIN =
            known(flag("hive.auto.convert.sortmerge.join", true), "Allows sort-merge-bucket joins");
    // Planning.
    public static final Setting<Boolean> RULES = known(
            flag("tenon.planner.rules", true),
            "Moves filters, reorders joins and groups rows early. Turn it off only to check a result: joins then run as written, and a comma is a cross product");
    public static final Setting<Boolean> PARALLEL_STAGES =
            known(flag("hive.exec.parallel", true), "Runs independent stages side by side");
    public static final Setting<Boolean> NULLS_LAST = known(
            flag("hive.default.nulls.last", true),
            "Sorts NULL as the greatest value, unless the query says NULLS FIRST or NULLS LAST");

    // What a query means.
    /** Read it through {@link #localZone}. */
    static final Setting<String> TIME_ZONE = known(
            Setting.zone("hive.local.time.zone"),
            "The local time zone, such as Asia/Shanghai or +08:00. With LOCAL, that of the client");

    public static final Setting<Formatter> FORMATTER = known(
            choice("hive.datetime.formatter", Formatter.DATETIME),
            "Whose patterns date formats follow: datetime for Java's DateTimeFormatter, simple for its SimpleDateFormat");
    public static final Setting<ResolverStyle> RESOLVER_STYLE = known(
            choice("hive.datetime.formatter.resolver.style", ResolverStyle.SMART),
            "What DateTimeFormatter makes of 30 February: NULL if strict, the month's last day if smart, a day in March if lenient");
    public static final Setting<Boolean> STRICT_TIMESTAMPS =
            known(flag("hive.strict.timestamp.conversion", true), "Refuses casts between numbers and timestamps");
    public static final Setting<Boolean> INTEGERS_AS_SECONDS = known(
            flag("hive.int.timestamp.conversion.in.seconds", false),
            "Takes an integer that is cast to a timestamp for seconds, and not for milliseconds");
    public static final Setting<Boolean> ORDER_POSITIONS = known(
            flag("hive.orderby.position.alias", true),
            "Takes a number in ORDER BY, SORT BY or CLUSTER BY for a place in the select list, and not for a constant");
    public static final Setting<Boolean> GROUP_POSITIONS =
            known(flag("hive.groupby.position.alias", true), "Does the same in GROUP BY");
    public static final Setting<Boolean> ALL_POSITIONS =
            known(flag("hive.groupby.orderby.position.alias", false), "Turns both of those on, whatever they say");
    public static final Setting<String> COMPATIBILITY = known(
            Setting.oneOf("hive.compat", "0.12", "0.13", "latest"),
            "With 0.13 or latest, the quotient of two integers is a decimal");
    public static final Setting<String> QUOTED_NAMES = known(
            Setting.oneOf("hive.support.quoted.identifiers", "column", "none"),
            "With none, a regular expression in backticks selects the columns that it matches");

    public static final Setting<String> FILE_FORMAT = known(
            Setting.word("hive.default.fileformat", "textfile"),
            "The format of a table that is created without STORED AS: textfile, orc, parquet, jsonfile, avro, rcfile or sequencefile");
    public static final Setting<String> MANAGED_FILE_FORMAT = known(
            Setting.word("hive.default.fileformat.managed", "none"),
            "Unless it is none, another such format for tables that are not EXTERNAL");
    public static final Setting<String> DEFAULT_PARTITION = known(
            Setting.word("hive.exec.default.partition.name", "__HIVE_DEFAULT_PARTITION__"),
            "What stands for NULL in the name of a partition's folder");
    public static final Setting<Boolean> PRINT_HEADER =
            known(flag("hive.cli.print.header", false), "Prints the columns' names above a result in the tsv format");
    public static final Setting<Boolean> QUALIFIED_HEADER = known(
            flag("hive.resultset.use.unique.column.names", true),
            "Puts the table before those names, for * and wherever the query does");

    // Strict mode. Read the checks through enforces.
    public static final Setting<Strictness> MODE = known(
            choice("hive.mapred.mode", Strictness.NONSTRICT),
            "Once it is set, strict turns all the strict checks on, and nonstrict turns them all off");
    public static final Setting<Boolean> TYPE_SAFETY = known(
            flag("hive.strict.checks.type.safety", true),
            "Refuses comparisons that lose digits, such as BIGINT with STRING");
    public static final Setting<Boolean> NO_CROSS_PRODUCTS = known(
            flag("hive.strict.checks.cartesian.product", false),
            "Refuses a join with no equality, unless one side is a single row");
    public static final Setting<Boolean> PARTITION_FILTER = known(
            flag("hive.strict.checks.no.partition.filter", false),
            "Refuses to read a partitioned table with no condition on a partition column");
    public static final Setting<Boolean> ORDER_NEEDS_LIMIT =
            known(flag("hive.strict.checks.orderby.no.limit", false), "Refuses ORDER BY without LIMIT");

    // Tasks.
    public static final Setting<Long> BYTES_PER_JOIN_TASK = known(
            size("hive.exec.reducers.bytes.per.reducer", 256_000_000, 1, 1),
            "Decoded bytes for each join task. Idle slots get tasks too, down to 16 MB each");
    public static final Setting<Long> MAX_JOIN_TASKS =
            known(number("hive.exec.reducers.max", 1009, 1, 100_000), "The most tasks of a shuffle join");
    public static final Setting<Long> JOIN_TASKS = known(
            number("mapreduce.job.reduces", AUTOMATIC, -1, 100_000).alsoNamed("mapred.reduce.tasks"),
            "If positive, the number of join tasks");
    public static final Setting<Long> MAX_SPLIT = known(
            size("mapreduce.input.fileinputformat.split.maxsize", 256_000_000, 1, 1)
                    .alsoNamed("mapred.max.split.size"),
            "The most file bytes for a scan task. A stripe is never cut");
    public static final Setting<Long> MIN_SPLIT = known(
            size("mapreduce.input.fileinputformat.split.minsize", 0, 1, 0).alsoNamed("mapred.min.split.size"),
            "The fewest file bytes for a scan task");
    public static final Setting<Long> BATCH_ROWS =
            known(number("tenon.batch.rows", 4096, 1, 65_536), "Rows in a batch");
    public static final Setting<Long> MAX_ATTEMPTS =
            known(number("tenon.task.attempts.max", 4, 1, 100), "Failures of one task that fail the statement");

    // Skipping.
    public static final Setting<Boolean> SEARCH_ARGUMENTS =
            known(flag("hive.optimize.index.filter", true), "Skips rows by the statistics in ORC and Parquet files");
    public static final Setting<Boolean> RUNTIME_FILTERS =
            known(flag("hive.tez.dynamic.semijoin.reduction", true), "Skips rows by the keys of a join's other side");

    // Writing tables.
    public static final Setting<Long> FILE_SIZE =
            known(size("hive.merge.size.per.task", 256_000_000, 1, 1), "The bytes that a written file aims at");
    public static final Setting<Long> SMALL_FILE_SIZE = known(
            size("hive.merge.smallfiles.avgsize", 16_000_000, 1, 0), "The bytes below which written files are merged");
    public static final Setting<Boolean> MERGE_FILES = known(
            flag("hive.merge.tezfiles", true)
                    .alsoNamed("hive.merge.mapredfiles")
                    .alsoNamed("hive.merge.mapfiles"),
            "Merges small files");
    public static final Setting<Boolean> DYNAMIC_PARTITIONS =
            known(flag("hive.exec.dynamic.partition", true), "Allows dynamic partitions");
    public static final Setting<Strictness> DYNAMIC_PARTITION_MODE = known(
            choice("hive.exec.dynamic.partition.mode", Strictness.NONSTRICT),
            "With strict, an insert must name a static partition first");
    public static final Setting<Long> MAX_PARTITIONS = known(
            number("hive.exec.max.dynamic.partitions", 1000, 1, ANY), "The most partitions that a statement may write");
    public static final Setting<Long> MAX_PARTITIONS_PER_TASK = known(
            number("hive.exec.max.dynamic.partitions.pernode", ANY, 1, ANY),
            "The most partitions that one task may write. Unset, no limit");
    public static final Setting<Long> MAX_FILES =
            known(number("hive.exec.max.created.files", 100_000, 1, ANY), "The most files that a statement may write");
    public static final Setting<Boolean> COMPRESS_OUTPUT =
            known(flag("hive.exec.compress.output", false), "Compresses the text files that a statement writes");
    public static final Setting<String> OUTPUT_CODEC = known(
            text("mapreduce.output.fileoutputformat.compress.codec", "").alsoNamed("mapred.output.compression.codec"),
            "The class of the codec that compresses them. Unset, the site's, or else Hadoop's DefaultCodec");
    public static final Setting<String> OUTPUT_EXTENSION = known(
            text("hive.output.file.extension", ""),
            "What the names of written files end with. Unset, their codec's extension");
    public static final Setting<Boolean> SHORT_BOOLEANS = known(
            flag("hive.lazysimple.extended_boolean_literal", false),
            "Reads T, F, t, f, 1 and 0 in delimited text as booleans");

    // Containers.
    public static final Setting<Long> CONTAINER_MB = known(
            size("tenon.container.memory", AUTOMATIC, MB, 256).alsoNamed("hive.tez.container.size"),
            "MB for each worker. Unset, three times the hash tables, and at least 1024");
    public static final Setting<Long> CONTAINER_MAX_MB = known(
            size("tenon.container.memory.max", 8192, MB, 256), "The most MB that Tenon chooses for a worker by itself");
    public static final Setting<Long> CONTAINER_VCORES = known(
            number("tenon.container.vcores", AUTOMATIC, 1, 256),
            "Tasks for each worker. Unset, 2 on YARN, and locally one for each processor");
    public static final Setting<Long> MAX_CONTAINERS = known(
            number("tenon.containers.max", 500, 1, 100_000),
            "The most workers of an application. If set, they are asked for even beyond what the cluster has");
    public static final Setting<Long> HASH_TABLE_BUDGET = known(
            size("tenon.hashtable.budget", ANY, 1, 1),
            "Lowers the bytes for a worker's hash tables. Unset, a third of its memory");
    public static final Setting<Long> IDLE_SECONDS =
            known(number("tenon.container.idle.seconds", 30, 1, 1_000_000), "How long a worker is kept without a task");
    public static final Setting<Boolean> PREWARM = known(
            flag("hive.prewarm.enabled", false),
            "Starts workers with the first statement on YARN, and keeps them even when idle");
    public static final Setting<Long> PREWARM_CONTAINERS =
            known(number("hive.prewarm.numcontainers", 10, 0, 100_000), "How many workers are kept warm");

    // YARN.
    public static final Setting<Shuffle> SHUFFLE = known(
            choice("tenon.shuffle", Shuffle.AUTO),
            "Where shuffles go: service or filesystem. With auto, to mapreduce_shuffle where NodeManagers offer it");
    public static final Setting<String> JAVA_HOME = known(
            text("tenon.java.home", ""),
            "A Java 17 or later on the nodes, for containers. Unset, that of tenon.java.archive, or else the NodeManager's");
    public static final Setting<String> JAVA_ARCHIVE = known(
            text("tenon.java.archive", ""),
            "A Java runtime as a .tar.gz, which is shipped to containers. Unset, the distribution's own, if it has one");
    public static final Setting<String> CONTAINER_ENVIRONMENT =
            known(text("tenon.container.env", ""), "Variables for containers, as NAME=value and separated by commas");
    public static final Setting<String> QUEUE =
            known(text("mapreduce.job.queuename", "default").alsoNamed("tez.queue.name"), "The application's queue");
    public static final Setting<String> JOB_NAME =
            known(text("mapreduce.job.name", ""), "The application's name. Unset, Tenon");
    public static final Setting<String> JOB_TAGS =
            known(text("mapreduce.job.tags", ""), "The application's tags, separated by commas");
    public static final Setting<String> WORKER_JAVA_OPTIONS = known(
            text("tenon.container.java.opts", ""), "More options for the workers' JVMs, separated by white space");
    public static final Setting<Long> MASTER_MB =
            known(size("tenon.master.memory", 1024, MB, 256), "MB for the application master");
    public static final Setting<Long> CONTAINER_WAIT_SECONDS = known(
            number("tenon.container.wait.seconds", 1800, 1, 1_000_000),
            "How long to wait for the master's container, and for the first worker's");
    public static final Setting<Long> HEARTBEAT_TIMEOUT_SECONDS = known(
            number("tenon.heartbeat.timeout.seconds", 60, 1, 1_000_000),
            "How long the client, the master, a worker or a shuffle service may be silent");
    public static final Setting<Long> TASK_TIMEOUT_MILLIS = known(
            number("mapreduce.task.timeout", 600_000, 0, 1_000_000_000),
            "Milliseconds for which a worker's tasks may all do nothing. 0 is no limit");
    public static final Setting<Long> SPECULATION_SECONDS = known(
            number("tenon.speculation.seconds", 20, 0, 1_000_000),
            "The least time before a slow attempt gets a twin. 0 starts none");
    public static final Setting<Long> PRIORITY = known(
            Setting.priority("mapreduce.job.priority", AUTOMATIC),
            "The application's priority: a number, or VERY_LOW to VERY_HIGH. Unset, the queue's");
    public static final Setting<String> NODE_LABEL = known(
            text("mapreduce.job.node-label-expression", ""), "The label of the containers' nodes. Unset, the queue's");
    public static final Setting<String> MASTER_NODE_LABEL =
            known(text("mapreduce.job.am.node-label-expression", ""), "Another label for the master's node");
    public static final Setting<String> VIEW_ACL = known(
            text("mapreduce.job.acl-view-job", ""),
            "Who else may see the application, its logs and its page, as in: user,user group,group");
    public static final Setting<String> MODIFY_ACL =
            known(text("mapreduce.job.acl-modify-job", ""), "Who else may kill the application");
    public static final Setting<String> LAUNCHER_TAGS =
            known(text("oozie.child.mapreduce.job.tags", ""), "More tags, which Oozie sets");
    public static final Setting<String> RUN_ID = known(
            text("tenon.run.id", ""),
            "Names one run of one script, so that repeating it appends nothing twice. Under Oozie, the action's identifier");

    // The client.
    public static final Setting<Boolean> AUTO_LOCAL =
            known(flag("hive.exec.mode.local.auto", true), "Lets --mode auto run small statements locally");
    public static final Setting<Long> LOCAL_MAX_BYTES = known(
            size("hive.exec.mode.local.auto.inputbytes.max", 128 * MB, 1, 0),
            "The most input bytes of a small statement");
    public static final Setting<Long> LOCAL_MAX_FILES = known(
            number("hive.exec.mode.local.auto.input.files.max", 100, 0, ANY),
            "The most input files of a small statement");
    public static final Setting<Fetch> FETCH = known(
            choice("hive.fetch.task.conversion", Fetch.MORE),
            "Unless it is none, --mode auto has the client read a scan with a LIMIT");
    public static final Setting<Long> FETCH_MAX_BYTES = known(
            size("hive.fetch.task.conversion.threshold", 1024 * MB, 1, 0),
            "The most bytes of such a scan: of its result or, if stored columns are filtered, of its table");
    public static final Setting<String> SCRATCH_DIRECTORY = known(
            text("hive.exec.scratchdir", ""),
            "For spills, broadcasts and results in transit. Unset, a directory of the user's under /tmp");
    public static final Setting<Boolean> SPILL_TO_SCRATCH = known(
            flag("tenon.spill.scratch", false),
            "Tasks spill to the scratch directory, not to local disks. They always do with rows from an encryption zone");
    public static final Setting<String> ATOMIC_FILE_SYSTEMS = known(
            text("tenon.publish.atomic.schemes", "file,hdfs,maprfs,swebhdfs,webhdfs"),
            "The file systems that rename atomically. Only there does a run undo the publication of one that fell silent");
    public static final Setting<String> DEAD_WRITER = known(
            text("tenon.publish.dead.writer", ""),
            "The name of a staging directory whose run you know to be dead, so that its publication is undone on any file system");
    public static final Setting<String> CATALOG = known(
            Setting.oneOf("tenon.catalog", "script", "metastore"),
            "Who knows the tables: the script alone, or the Hive Metastore at hive.metastore.uris");
    public static final Setting<String> HIVE_CLASS_PATH = known(
            text("tenon.hive.classpath", ""),
            "Hive's jars, as a Java class path, for users' functions and SerDes. Unset, those in $HIVE_HOME/lib and $HIVE_HOME/auxlib");
    public static final Setting<String> AUXILIARY_JARS =
            known(text("hive.aux.jars.path", ""), "Jars that every script has as if by ADD JAR, separated by commas");
    public static final Setting<String> WAREHOUSE_DIRECTORY = known(
            text("hive.metastore.warehouse.dir", ""),
            "For tables with no LOCATION, if no metastore is in use. Unset, /user/hive/warehouse on a cluster, and ./warehouse without one");
    public static final Setting<Boolean> IGNORE_ERRORS = known(
            flag("hive.cli.errors.ignore", false), "Goes on after a failed statement. The exit status still shows it");
    public static final Setting<Boolean> REDACT_KEYS = known(
            flag("tenon.report.redact.keys", false),
            "Numbers hot keys, and leaves their values out of progress, summaries, reports and the application's page");

    public Settings {
        values = Map.copyOf(values);
    }

    private static <T> Setting<T> known(Setting<T> unexplained, String meaning) {
        Setting<T> setting = unexplained.meaning(meaning);
        setting.names().forEach(name -> KNOWN.put(name, setting));
        return setting;
    }

    /** In the order in which they are declared. */
    public static List<Setting<?>> all() {
        return KNOWN.values().stream().distinct().toList();
    }

    /** Every name of every setting. */
    public static Set<String> names() {
        return Collections.unmodifiableSet(KNOWN.keySet());
    }

    /** Checks the value at once, so that a mistake is reported where it is made. Hadoop's own names pass unchecked. */
    public Settings with(String name, String value) {
        // A metastore applies its own.
        if (!name.startsWith("hive.metastore.") || !usesMetastore()) {
            RowSettings.check(name, value);
        }
        Map<String, String> changed = new HashMap<>(values);
        Setting<?> setting = KNOWN.get(name);
        if (setting != null) {
            parse(setting, name, value);
            setting.names().forEach(changed::remove);
        } else if (name.startsWith("tenon.")) {
            throw TenonException.usage("There is no setting " + name + "." + Spelling.suggestion(name, names()));
        }
        changed.put(name, value);
        return new Settings(changed);
    }

    /** What to tell a user who gives a value that means nothing, but that Hive lets pass. The default holds then. */
    public static Optional<String> warningFor(String name, String value) {
        Setting<?> setting = KNOWN.get(name);
        try {
            if (setting != null) {
                Object unused = setting.parser().apply(value.strip());
            }
            return Optional.empty();
        } catch (IllegalArgumentException expected) {
            return Optional.of(name + " should be " + expected.getMessage() + ", so '" + value
                    + "' is taken as its default, " + DEFAULTS.describe(name).orElseThrow() + ".");
        }
    }

    /** Gives one setting, under any of its names, the value that it has in {@code original}. */
    public Settings resetTo(Settings original, String name) {
        Setting<?> setting = KNOWN.get(name);
        Map<String, String> changed = new HashMap<>(values);
        for (String alias : setting == null ? List.of(name) : setting.names()) {
            changed.compute(alias, (unused, value) -> original.values.get(alias));
        }
        return new Settings(changed);
    }

    /** The value in force, as text, if the name is that of a known setting. */
    public Optional<String> describe(String name) {
        return Optional.<Setting<?>>ofNullable(KNOWN.get(name)).map(setting -> {
            Object value = get(setting);
            if (value.equals(AUTOMATIC) || value.equals(ANY)) {
                return "-1";
            }
            return value instanceof Enum<?> choice ? Setting.spelling(choice) : value.toString();
        });
    }

    public <T> T get(Setting<T> setting) {
        for (String name : setting.names()) {
            String value = values.get(name);
            if (value != null) {
                return parse(setting, name, value);
            }
        }
        return setting.defaultValue();
    }

    /** Whether a number names an item of the select list, by {@link #ORDER_POSITIONS} or {@link #GROUP_POSITIONS}. */
    public boolean takesPositions(Setting<Boolean> clause) {
        return get(clause) || get(ALL_POSITIONS);
    }

    /** For the client alone, which puts the zone into types and expressions. A worker's own zone may be another. */
    public ZoneId localZone() {
        if (!get(TIME_ZONE).equals(TIME_ZONE.defaultValue())) {
            return ZoneId.of(get(TIME_ZONE));
        }
        // Linux's name for UTC would otherwise show in every printed timestamp with a zone.
        return ZoneId.systemDefault().getId().equals("Etc/UTC") ? ZoneId.of("UTC") : ZoneId.systemDefault();
    }

    public boolean usesMetastore() {
        return get(CATALOG).equals("metastore");
    }

    /** No key with fewer rows is hot. */
    public long leastHotKeyRows() {
        return get(SKEW_KEY) == AUTOMATIC ? 100_000 : get(SKEW_KEY);
    }

    /** As in Hive, {@link #MODE} overrides each strict check once it is set at all. */
    public boolean enforces(Setting<Boolean> check) {
        return values.containsKey(MODE.name()) ? get(MODE) == Strictness.STRICT : get(check);
    }

    /** The statement that turns an enforced check off. */
    public String waiverOf(Setting<Boolean> check) {
        return "SET " + (values.containsKey(MODE.name()) ? MODE.name() + "=nonstrict" : check.name() + "=false");
    }

    public int getInt(Setting<Long> setting) {
        return (int) Math.min(get(setting), Integer.MAX_VALUE);
    }

    private static <T> T parse(Setting<T> setting, String name, String value) {
        try {
            return setting.parser().apply(value.strip());
        } catch (IllegalArgumentException expected) {
            if (setting.hiveTakes(name, value.strip())) {
                return setting.defaultValue();
            }
            throw TenonException.usage(name + " cannot be '" + value + "'. Give " + expected.getMessage() + ".");
        }
    }
}
