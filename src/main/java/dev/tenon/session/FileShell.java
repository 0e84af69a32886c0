package dev.tenon.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FsShell;

/** The {@code dfs} command, which is Hadoop's own shell. */
final class FileShell {
    private static final int MOST_BYTES = 64 << 20;

    private FileShell() {}

    /** Keeps what is printed, up to a limit. */
    private static final class Printed extends ByteArrayOutputStream {
        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            super.write(bytes, offset, Math.min(length, MOST_BYTES - Math.min(size(), MOST_BYTES)));
        }
    }

    /** Returns the lines that it printed. The shell can print only to the process's streams, so those are borrowed, as in Hive. */
    static synchronized List<String> run(
            List<String> arguments, Configuration configuration, Consumer<String> warnings) {
        PrintStream out = System.out;
        PrintStream err = System.err;
        Printed printed = new Printed();
        Printed complaints = new Printed();
        int status;
        System.setOut(new PrintStream(printed, true, UTF_8));
        System.setErr(new PrintStream(complaints, true, UTF_8));
        try {
            // It is not closed, since that would close file systems that others share.
            status = new FsShell(new Configuration(configuration)).run(arguments.toArray(String[]::new));
        } catch (Exception failure) {
            throw TenonException.from(failure);
        } finally {
            System.setOut(out);
            System.setErr(err);
        }
        Optional<String> complaint = complaints
                .toString(UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                .findFirst();
        if (status != 0) {
            String message = "dfs " + arguments.get(0) + " failed"
                    + complaint.map(line -> ": " + line).orElse(" with the status " + status) + ".";
            throw status < 0 ? TenonException.usage(message) : TenonException.environment(message, null);
        }
        if (printed.size() >= MOST_BYTES) {
            throw TenonException.usage("dfs " + arguments.get(0) + " printed more than the limit of "
                    + Units.bytes(MOST_BYTES) + ". Run it with hadoop fs.");
        }
        complaint.ifPresent(warnings);
        return printed.toString(UTF_8).lines().toList();
    }
}
