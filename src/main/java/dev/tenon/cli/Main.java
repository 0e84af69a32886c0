package dev.tenon.cli;

/**
 * The entry point of {@code yarn jar tenon.jar}, of {@code bin/tenon} and of an Oozie action. It is compiled for Java 8,
 * as are the classes that it uses before it knows that the running Java will do.
 */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws InterruptedException {
        if (Relaunch.isNeeded()) {
            Relaunch.run(arguments);
        } else {
            Command.start(arguments);
        }
    }
}
