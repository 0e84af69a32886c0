package dev.tenon;

/** How much the repetitive tests repeat. {@code mvn verify} takes a sample that is the same each time, and {@code bin/soak} takes all. */
public final class Soak {
    public static final boolean ON = Boolean.getBoolean("tenon.soak");

    private Soak() {}

    /** {@code -Dtenon.seeds=N} gives another number. */
    public static int seeds(int sample, int all) {
        return Integer.getInteger("tenon.seeds", ON ? all : sample);
    }

    /** Whether the sample has this one of some consecutive numbers, of which it takes one in so many. */
    public static boolean takes(int number, int oneIn) {
        return ON || Math.floorMod(number, oneIn) == 0;
    }
}
