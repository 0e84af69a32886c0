package dev.tenon.catalog;

import java.util.List;

/** A function of the user's that a catalog keeps: its Java class, and what {@code USING} names. */
public record PermanentFunction(String className, List<Resource> resources) {
    public enum Kind {
        JAR,
        FILE,
        ARCHIVE
    }

    public record Resource(Kind kind, String uri) {}

    public PermanentFunction {
        resources = List.copyOf(resources);
    }
}
