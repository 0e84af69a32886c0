package dev.tenon.benchmark.idle;

/** Starts a JVM and ends. */
public final class Worker {
    private Worker() {}

    public static void main(String[] arguments) {}
}
