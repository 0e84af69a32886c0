package dev.tenon.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs programs one at a time, and times them from the outside. */
final class Processes {
    private static final Duration LIMIT = Duration.ofMinutes(30);

    private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(50);
    private static final Pattern PEAK_KILOBYTES = Pattern.compile("VmHWM:\\s*(\\d+)");

    private Processes() {}

    /** The seconds from the start of a process to its end, its peak resident memory, and the file with its standard output. */
    record Ended(double seconds, long peakBytes, Path output) {
        List<String> lines() {
            return Workspace.read(output).lines().toList();
        }
    }

    /** Standard error goes to the log, and standard output to a file beside it. */
    static Ended run(List<String> command, Map<String, String> environment, Path log) {
        Path output = log.resolveSibling(log.getFileName().toString().replace(".log", ".out"));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(log.getParent().toFile())
                .redirectError(log.toFile())
                .redirectOutput(output.toFile());
        // A cluster that the user has configured takes no part in a measurement.
        builder.environment().remove("HADOOP_CONF_DIR");
        builder.environment().putAll(environment);
        try {
            long start = System.nanoTime();
            Process process = builder.start();
            process.getOutputStream().close();
            long peakBytes = 0;
            while (!process.waitFor(SAMPLE_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                peakBytes = Math.max(peakBytes, peakBytes(process));
                if (System.nanoTime() - start > LIMIT.toNanos()) {
                    process.destroy();
                    throw new RunFailure("A run took over " + LIMIT.toMinutes() + " minutes. See " + log);
                }
            }
            double seconds = (System.nanoTime() - start) / 1e9;
            if (process.exitValue() != 0) {
                throw new RunFailure("A run ended with status " + process.exitValue() + ". See " + log);
            }
            return new Ended(seconds, peakBytes, output);
        } catch (IOException | InterruptedException failure) {
            throw new RunFailure("Cannot run " + command.get(0) + ": " + failure, failure);
        }
    }

    /** Linux keeps the high-water mark, but only while the process lives. Zero once it has ended, and on other systems. */
    private static long peakBytes(Process process) {
        try {
            Matcher peak = PEAK_KILOBYTES.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
            return peak.find() ? Long.parseLong(peak.group(1)) * 1024 : 0;
        } catch (IOException ended) {
            return 0;
        }
    }
}
