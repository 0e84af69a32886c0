package dev.tenon.yarn.launch;

import dev.tenon.common.Units;

/** Stacks count towards YARN's limit on virtual memory, so only the threads that need a large one have it. */
public final class Threads {
    private static final long DEEP_STACK_BYTES = 16 * Units.MB;

    private Threads() {}

    /** For work on plans, which are trees and are read recursively. */
    public static Thread deep(String name, Runnable work) {
        return new Thread(null, work, name, DEEP_STACK_BYTES);
    }

    /** For work in the background, which must not keep a program from ending. */
    public static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }
}
