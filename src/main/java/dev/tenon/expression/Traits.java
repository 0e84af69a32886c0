package dev.tenon.expression;

import java.util.function.Predicate;

/**
 * What the planner may assume of a function. Every function states its own.
 *
 * @param deterministic the same arguments always give the same result, so a call may be computed early, once or twice
 * @param strict the result is NULL wherever any argument is
 * @param canFail whether a call could stop the query on values of ordinary size, which is up to 64 KB. It may look at the
 *     arguments that are constant
 */
public record Traits(boolean deterministic, boolean strict, Predicate<Call> canFail, Role role) {
    /** Deterministic, never fails, and NULL wherever an argument is. */
    public static final Traits STRICT = new Traits(true, true, call -> false, Role.COMPUTES);

    /** Deterministic, never fails, and may have a value where an argument is NULL. */
    public static final Traits LENIENT = new Traits(true, false, call -> false, Role.COMPUTES);

    /** What a function does with its arguments' values. */
    public enum Role {
        COMPUTES,
        /** It only picks among them, and so copies no more than its result. */
        PICKS,
        /** It only compares them, so values that are equal give the same result whatever their types. */
        COMPARES,
        /** It is a user's, so it may be costly, or count on an order without saying so. */
        UNKNOWN,
        /** It keeps some for later rows, so it must see just the rows that the query gives it. */
        REMEMBERS
    }

    public Traits failingIf(Predicate<Call> risky) {
        return new Traits(deterministic, strict, risky, role);
    }

    public Traits picking() {
        return new Traits(deterministic, strict, canFail, Role.PICKS);
    }

    public Traits comparing() {
        return new Traits(deterministic, strict, canFail, Role.COMPARES);
    }
}
