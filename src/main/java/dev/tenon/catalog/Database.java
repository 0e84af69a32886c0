package dev.tenon.catalog;

import org.jspecify.annotations.Nullable;

/** Without a {@code location}, its tables lie in the warehouse. */
public record Database(String name, @Nullable String location) {
    /** The one that is always there. */
    public static final String DEFAULT = "default";
}
