package dev.tenon.cli;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.sql.script.ScriptFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Reads the files that the command line names. */
final class Inputs {
    /** A script, and what to call it in messages. */
    record Source(String name, String text) {}

    private Inputs() {}

    /** Later sources win: {@code -conf} files, then {@code -fs} and {@code -jt}, then {@code -D}. */
    static Map<String, String> settings(Options options) {
        Map<String, String> settings = new LinkedHashMap<>();
        for (String file : options.configurationFiles) {
            Configuration xml = new Configuration(false);
            xml.addResource(new ByteArrayInputStream(ScriptFiles.read(file, xml)), file);
            try {
                xml.forEach(entry -> settings.put(entry.getKey(), entry.getValue()));
            } catch (RuntimeException malformed) {
                throw TenonException.usage(
                        file + " is not a Hadoop configuration file: " + TenonException.firstLine(malformed));
            }
        }
        if (options.fileSystem != null) {
            settings.put(
                    FileSystem.FS_DEFAULT_NAME_KEY,
                    options.fileSystem.equals("local") ? "file:///" : options.fileSystem);
        }
        if (options.resourceManager != null) {
            settings.put("yarn.resourcemanager.address", options.resourceManager);
        }
        if (options.metastore) {
            settings.put(Settings.CATALOG.name(), "metastore");
        }
        settings.putAll(options.settings);
        return settings;
    }

    /** All of them at once, so that a missing one is noticed before any has run. */
    static List<Source> scripts(Options options, InputStream standardInput, Configuration hadoop) throws IOException {
        List<Source> scripts = new ArrayList<>(initScripts(options, hadoop));
        scripts.add(script(options, standardInput, hadoop));
        return scripts;
    }

    static List<Source> initScripts(Options options, Configuration hadoop) {
        return options.initFiles.stream().map(file -> read(file, hadoop)).toList();
    }

    static Source script(Options options, InputStream standardInput, Configuration hadoop) throws IOException {
        if (options.sql != null) {
            return new Source("-e", options.sql);
        }
        return options.files().isEmpty()
                ? decode("standard input", ScriptFiles.readBounded("standard input", standardInput))
                : read(options.files().get(0), hadoop);
    }

    static Source read(String file, Configuration hadoop) {
        return decode(file, ScriptFiles.read(file, hadoop));
    }

    private static Source decode(String name, byte[] bytes) {
        return new Source(name, ScriptFiles.decode(name, bytes));
    }
}
