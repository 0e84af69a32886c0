package dev.tenon.catalog;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Without a {@code location}, its tables lie in the warehouse. */
public record Database(String name, @Nullable String location, String comment, Map<String, String> properties) {
    /** The one that is always there. */
    public static final String DEFAULT = "default";

    public Database(String name) {
        this(name, null, "", Map.of());
    }
}
