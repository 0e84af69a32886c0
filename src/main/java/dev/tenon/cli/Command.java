package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.apache.hadoop.fs.CommonConfigurationKeysPublic.SERVICE_SHUTDOWN_TIMEOUT;
import static org.apache.hadoop.fs.CommonConfigurationKeysPublic.SERVICE_SHUTDOWN_TIMEOUT_DEFAULT;

import dev.tenon.api.Listener;
import dev.tenon.api.Progress;
import dev.tenon.api.Row;
import dev.tenon.api.Tenon;
import dev.tenon.common.Settings;
import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.apache.log4j.PatternLayout;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** One run of the command line, on a Java that is fit for it. */
final class Command {
    private final InputStream in;
    private final OutputStream out;
    private final PrintStream err;
    private final Options options = new Options();
    private final Optional<OozieAction> action = OozieAction.find(System.getProperties());
    private ProgressDisplay display;
    private @Nullable TenonException firstFailure;

    Command(InputStream in, OutputStream out, PrintStream err) {
        this.in = in;
        this.out = out;
        this.err = err;
        display = new ProgressDisplay(ProgressDisplay.Style.NONE, err);
    }

    static void start(String[] arguments) {
        // System.out would hide a failure to write, and rows would be lost without a word.
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        Command command =
                new Command(System.in, out, new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        if (Relaunch.hasHappened()) {
            // Whoever kills the process that they started means this one.
            ProcessHandle.current().parent().ifPresent(Command::endWith);
        }
        int status = command.run(arguments);
        TenonException failure = command.firstFailure;
        if (failure != null) {
            Relaunch.tellParent(String.valueOf(failure.getMessage()));
        }
        if (command.action.isEmpty() || Relaunch.hasHappened()) {
            System.exit(status);
        }
        // Of an exit, Oozie would show only the number.
        if (failure != null) {
            throw failure;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It ends the process.
    private static void endWith(ProcessHandle parent) {
        parent.onExit().thenRun(() -> System.exit(1));
    }

    /** Returns the exit status. */
    int run(String... arguments) {
        try {
            CommandLine commandLine = parse(arguments);
            if (options.help) {
                out.write(commandLine.getUsageMessage(CommandLine.Help.Ansi.OFF).getBytes(UTF_8));
            } else if (options.version) {
                try (InputStream version = requireNonNull(Command.class.getResourceAsStream("version.txt"))) {
                    version.transferTo(out);
                }
            } else {
                display = new ProgressDisplay(progressStyle(), err);
                configureLogging();
                runScripts();
            }
        } catch (IOException | RuntimeException | OutOfMemoryError thrown) {
            fail(TenonException.from(thrown));
        } catch (LinkageError clash) {
            fail(TenonException.environment(
                    "A jar on the class path does not fit Tenon: " + clash
                            + ". Take other programs' jars out of HADOOP_CLASSPATH, or use bin/tenon.",
                    clash));
        }
        return firstFailure == null ? 0 : firstFailure.category() == TenonException.Category.USAGE ? 2 : 1;
    }

    private CommandLine parse(String[] arguments) {
        CommandLine commandLine = new CommandLine(options)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false);
        try {
            commandLine.parseArgs(arguments);
        } catch (CommandLine.ParameterException wrong) {
            throw TenonException.usage(wrong.getMessage() + ". Try --help.");
        }
        if (!options.check && !options.moreFiles.isEmpty()) {
            throw TenonException.usage("Nothing takes the argument " + Spelling.quoted(options.moreFiles.get(0))
                    + ". To run a file, put -f before it. Try --help.");
        }
        if (!options.check && options.scriptFiles.size() > 1) {
            throw TenonException.usage("Only --check takes several scripts. To run a file first, use -i.");
        }
        if (options.sql != null && !options.files().isEmpty()) {
            throw TenonException.usage("Give the script with -e or with -f, not both. To run a file first, use -i.");
        }
        return commandLine;
    }

    private ProgressDisplay.Style progressStyle() {
        if (options.silent) {
            return ProgressDisplay.Style.NONE;
        }
        // Bars would erase the lines that Hadoop logs between them.
        return options.verbose && options.progress == ProgressDisplay.Style.AUTO
                ? ProgressDisplay.Style.LINES
                : options.progress;
    }

    private void configureLogging() {
        LogManager.getLoggerRepository().setThreshold(options.verbose ? Level.INFO : Level.OFF);
        if (options.verbose) {
            // The cluster's own logging setup may write to standard output, which carries rows.
            LogManager.getRootLogger().removeAllAppenders();
            LogManager.getRootLogger()
                    .addAppender(new ConsoleAppender(
                            new PatternLayout("%d{ISO8601} %p %c{1}: %m%n"), ConsoleAppender.SYSTEM_ERR));
        }
    }

    private void runScripts() throws IOException {
        Configuration hadoop = FileSystems.newConfiguration();
        Map<String, String> settings = new LinkedHashMap<>();
        action.ifPresent(oozie -> settings.putAll(oozie.configure(hadoop)));
        settings.putAll(Inputs.settings(options));
        settings.forEach(hadoop::set);
        Login.perform(options, hadoop);
        if (options.check) {
            String verdict = new Survey(options, hadoop, settings, out).run(in);
            if (!options.silent) {
                err.println(verdict);
            }
            return;
        }
        Tenon.Builder builder = Tenon.builder().hadoop(hadoop).mode(options.mode);
        // It decides which of the others are refused.
        Optional.ofNullable(settings.get(Settings.CATALOG.name()))
                .ifPresent(kind -> builder.setting(Settings.CATALOG.name(), kind));
        settings.forEach(builder::setting);
        options.variables.forEach(builder::variable);
        options.tables.forEach(builder::table);
        Optional.ofNullable(options.database).ifPresent(builder::database);
        if (options.sql == null && options.files().isEmpty() && Options.onTerminal() && !options.silent) {
            err.println("Type a script and end it with Ctrl-D. For other ways to give one, see --help.");
        }
        List<Inputs.Source> scripts = Inputs.scripts(options, in, hadoop);
        ReportFile report = options.report == null ? null : ReportFile.check(options.report, hadoop);

        try (Tenon tenon = builder.build()) {
            // Hadoop closes its file systems in a hook of its own manager, after those of higher priority.
            // Without a time limit, it would parse its configuration once more to find one.
            ShutdownHookManager.get()
                    .addShutdownHook(
                            tenon::close,
                            FileSystem.SHUTDOWN_HOOK_PRIORITY + 10,
                            Math.max(
                                    1,
                                    hadoop.getTimeDuration(
                                            SERVICE_SHUTDOWN_TIMEOUT, SERVICE_SHUTDOWN_TIMEOUT_DEFAULT, SECONDS)),
                            SECONDS);
            try {
                Listener listener = new Console(RowPrinter.create(options.format, options.nullText, out));
                for (Inputs.Source script : scripts) {
                    tenon.run(script.name(), script.text(), listener);
                }
                display.end();
            } catch (TenonException failure) {
                fail(failure);
            }
            if (action.isPresent() && firstFailure != null) {
                action.get().nameChildren(tenon.applicationIds());
            } else if (action.isPresent()) {
                action.get()
                        .capture(
                                tenon.reports(),
                                report == null ? null : report.path().toString());
            }
            if (report != null) {
                report.write(tenon);
            }
        }
    }

    private void fail(TenonException failure) {
        display.end();
        err.println("Error: " + failure.getMessage());
        if (options.verbose) {
            failure.printStackTrace(err);
        }
        firstFailure = firstFailure != null ? firstFailure : failure;
    }

    /** Rows to standard output, and all else to standard error. */
    private final class Console implements Listener {
        private final RowPrinter printer;
        private List<String> header = List.of();

        Console(RowPrinter printer) {
            this.printer = printer;
        }

        @Override
        public void header(List<String> names) {
            header = names;
        }

        @Override
        public void begin(List<String> columns) throws IOException {
            display.end();
            printer.begin(columns);
            if (!header.isEmpty()) {
                printer.header(header);
            }
            header = List.of();
        }

        @Override
        public void row(Row row) throws IOException {
            printer.row(row);
        }

        @Override
        public void end() throws IOException {
            printer.end();
        }

        @Override
        public void progress(Progress progress) {
            display.show(progress);
        }

        @Override
        public void summary(String text) {
            display.end();
            if (!options.silent) {
                err.println(text);
            }
        }

        @Override
        public void warning(String text) {
            summary("Warning: " + text);
        }

        @Override
        public void ignoredFailure(TenonException failure) {
            header = List.of();
            fail(failure);
        }
    }
}
