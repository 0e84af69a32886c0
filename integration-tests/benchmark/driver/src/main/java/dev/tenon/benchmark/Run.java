package dev.tenon.benchmark;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/** One execution of a workload that gave the right rows. {@code peakBytes} is the most memory that was resident. */
record Run(double seconds, long peakBytes, long rows, long outputBytes) {
    /** Reads the whole output, after the clock has stopped, and hands its digest to a check that throws if it is wrong. */
    static Run checked(String name, Processes.Ended process, Output output, Consumer<Digest> check) {
        return checked(name, process, output, "ZSTD", check);
    }

    static Run checked(String name, Processes.Ended process, Output output, String codec, Consumer<Digest> check) {
        Digest digest = output.digest();
        System.err.printf("  %s: %.2f s, %s%n", name, process.seconds(), digest);
        check.accept(digest);
        if (!output.isCompressedWith(codec)) {
            throw new RunFailure("The output of " + name + " is not compressed with " + codec + ".");
        }
        return new Run(process.seconds(), process.peakBytes(), digest.rows(), output.bytes());
    }

    static Run withoutFiles(String name, Processes.Ended process, long rows) {
        System.err.printf("  %s: %.2f s%n", name, process.seconds());
        return new Run(process.seconds(), process.peakBytes(), rows, 0);
    }

    static double medianSeconds(List<Run> runs) {
        return median(runs, Run::seconds);
    }

    static double median(List<Run> runs, ToDoubleFunction<Run> quantity) {
        double[] values = runs.stream().mapToDouble(quantity).sorted().toArray();
        return (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
    }
}
