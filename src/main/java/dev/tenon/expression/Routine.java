package dev.tenon.expression;

/** The part of a scalar function that a {@link Call} carries. Only its name travels between processes. */
public record Routine(String name, Traits traits, Implementation implementation) {
    /** Each function has one instance. This hash, unlike that of its code, is the same in every run. */
    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
