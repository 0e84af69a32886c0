package dev.tenon.cli;

import dev.tenon.api.Mode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments, as picocli fills them in. */
@Command(
        name = "tenon",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 110,
        description = "Runs HiveQL joins, on YARN or locally. With neither -e nor -f, reads standard input.",
        footer = {
            "%nExamples:",
            "  Join two folders of ORC files:",
            "  tenon --table events=/data/events --table users=/data/users -e \"",
            "    INSERT OVERWRITE DIRECTORY '/out' STORED AS ORC",
            "    SELECT e.*, u.name FROM events e LEFT JOIN users u ON e.user_id = u.id\"",
            "%n  Run a Hive script on the metastore's tables, and keep a page on how it went:",
            "  tenon --metastore -f daily.hql --hivevar day=2026-01-31 --report daily.html",
            "%n  Find out which of your scripts Tenon would refuse, and why:",
            "  tenon --metastore --check jobs/*.hql",
            "%n  See a plan, or every setting:",
            "  tenon -i tables.hql -e 'EXPLAIN SELECT * FROM events e JOIN users u ON e.user_id = u.id'",
            "  tenon -e 'SET -v'",
            "%nExit status: 0, done; 2, the command or script is wrong; 1, it failed while running."
        })
final class Options {
    enum Format {
        TSV,
        CSV,
        JSON,
        TABLE
    }

    @Option(names = "-e", paramLabel = "SQL", description = "The script.")
    @Nullable
    String sql;

    @Option(names = "-f", paramLabel = "FILE", description = "The script's file: local, or a Hadoop URI.")
    List<String> scriptFiles = new ArrayList<>();

    @Option(
            names = "--check",
            description = "Runs nothing, and lists all that Tenon would refuse in the script, or in each FILE.")
    boolean check;

    @Parameters(paramLabel = "FILE", description = "More scripts for --check.")
    List<String> moreFiles = new ArrayList<>();

    @Option(names = "-i", paramLabel = "FILE", description = "A script to run first. Repeatable.")
    List<String> initFiles = new ArrayList<>();

    @Option(names = "--metastore", description = "Takes the tables from the Hive Metastore that hive-site.xml names.")
    boolean metastore;

    @Option(
            names = {"--database", "-database"},
            paramLabel = "NAME",
            description = "The database to start in.")
    @Nullable
    String database;

    @Option(
            names = "--table",
            paramLabel = "NAME=PATH",
            description = "An ORC or Parquet file or directory as a table. Repeatable.")
    Map<String, String> tables = new LinkedHashMap<>();

    @Option(
            names = {"--hivevar", "-hivevar"},
            paramLabel = "K=V",
            description = "A value for $${K} and $${hivevar:K}.")
    Map<String, String> variables = new LinkedHashMap<>();

    @Option(
            names = {"-D", "--hiveconf", "-hiveconf"},
            paramLabel = "K=V",
            description = "A setting.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = {"-conf", "--conf"},
            paramLabel = "FILE",
            description = "Settings in Hadoop's XML. Repeatable.")
    List<String> configurationFiles = new ArrayList<>();

    @Option(
            names = {"-fs", "--fs"},
            paramLabel = "URI",
            description = "The default file system.")
    @Nullable
    String fileSystem;

    @Option(
            names = {"-jt", "--jt"},
            paramLabel = "HOST:PORT",
            description = "The ResourceManager.")
    @Nullable
    String resourceManager;

    @Option(
            names = "--mode",
            paramLabel = "auto|local|yarn",
            description = "Where queries run. auto uses a configured cluster for all but small inputs.")
    Mode mode = Mode.AUTO;

    @Option(
            names = "--format",
            paramLabel = "tsv|csv|json|table",
            description = "How rows are printed. Default: table on a terminal, else tsv.")
    Format format = onTerminal() ? Format.TABLE : Format.TSV;

    @Option(names = "--null", paramLabel = "TEXT", description = "How NULL is printed. Default: NULL.")
    String nullText = "NULL";

    @Option(
            names = "--report",
            paramLabel = "FILE",
            description = "Writes the run's report there: JSON, or a page if the name ends in .html.")
    @Nullable
    String report;

    @Option(
            names = "--progress",
            paramLabel = "auto|bars|lines|none",
            description = "How progress is shown. auto is bars on a terminal, else a line now and then.")
    ProgressDisplay.Style progress = ProgressDisplay.Style.AUTO;

    @Option(
            names = "--principal",
            paramLabel = "NAME",
            description = "The Kerberos principal to log in as, with --keytab.")
    @Nullable
    String principal;

    @Option(names = "--keytab", paramLabel = "FILE", description = "Its keytab, which stays on this machine.")
    @Nullable
    String keytab;

    @Option(
            names = {"-S", "--silent"},
            description = "Prints only rows and errors.")
    boolean silent;

    @Option(names = "--verbose", description = "Also prints Hadoop's logs and stack traces.")
    boolean verbose;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Prints this.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Prints the version.")
    boolean version;

    List<String> files() {
        return Stream.concat(scriptFiles.stream(), moreFiles.stream()).toList();
    }

    /** Whether standard input and output both are. */
    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal came after Java 17.
    static boolean onTerminal() {
        return System.console() != null;
    }
}
