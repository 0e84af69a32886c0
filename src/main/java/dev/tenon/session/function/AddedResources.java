package dev.tenon.session.function;

import dev.tenon.bridge.Libraries;
import dev.tenon.catalog.PermanentFunction.Kind;
import dev.tenon.common.TenonException;
import dev.tenon.session.state.SessionSettings;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.util.StringUtils;

/** ADD, DELETE and LIST of jars, files and archives. They are listed in Hive's settings, and none is opened here. */
record AddedResources(SessionSettings settings) {
    void add(Kind kind, List<String> paths) {
        keep(kind, Stream.concat(list(kind).stream(), paths.stream().map(this::qualify)));
    }

    /** All of them if none is named. */
    void delete(Kind kind, List<String> paths) {
        List<String> gone = paths.stream().map(this::qualify).toList();
        keep(kind, list(kind).stream().filter(location -> !gone.isEmpty() && !gone.contains(location)));
    }

    List<String> list(Kind kind) {
        return List.copyOf(StringUtils.getTrimmedStringCollection(
                settings.current().values().get(settingOf(kind))));
    }

    private void keep(Kind kind, Stream<String> locations) {
        settings.keep(settingOf(kind), String.join(",", locations.distinct().toList()));
    }

    private static String settingOf(Kind kind) {
        return Libraries.Kind.valueOf(kind.name()).setting();
    }

    String qualify(String path) {
        if (path.startsWith("ivy:")) {
            throw TenonException.usage("Fetching " + path + " is not supported. Download the jar, and give its path.");
        }
        String location = Libraries.qualify(path, settings.configuration());
        if (location.contains(",")) {
            throw TenonException.usage(location + " has a comma, which would divide it in a list. Rename it.");
        }
        return location;
    }
}
