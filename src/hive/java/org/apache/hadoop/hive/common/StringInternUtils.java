package org.apache.hadoop.hive.common;

import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for Hive's class of this name, which saves memory by rewriting the private fields of URIs. That one cannot load on Java 17
 * without an option for the JVM, which neither {@code yarn jar} nor Oozie gives. This one saves nothing.
 */
public final class StringInternUtils {
    private StringInternUtils() {}

    public static URI internStringsInUri(URI uri) {
        return uri;
    }

    public static Path internUriStringsInPath(Path path) {
        return path;
    }

    public static Path[] internUriStringsInPathArray(Path[] paths) {
        return paths;
    }

    public static List<String> internStringsInList(List<String> texts) {
        return texts;
    }

    public static String[] internStringsInArray(String[] texts) {
        return texts;
    }

    public static <K> Map<K, String> internValuesInMap(Map<K, String> map) {
        return map;
    }

    public static @Nullable String internIfNotNull(@Nullable String text) {
        return text == null ? null : text.intern();
    }
}
