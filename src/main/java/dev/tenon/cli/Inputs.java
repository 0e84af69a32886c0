package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.fs.FileSystems;
import dev.tenon.sql.script.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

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
            xml.addResource(new ByteArrayInputStream(read(file, xml)), file);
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
        settings.putAll(options.settings);
        return settings;
    }

    /** All of them at once, so that a missing one is noticed before any has run. */
    static List<Source> scripts(Options options, InputStream standardInput, Configuration hadoop) throws IOException {
        List<Source> scripts = new ArrayList<>();
        for (String file : options.initFiles) {
            scripts.add(decode(file, read(file, hadoop)));
        }
        if (options.sql != null) {
            scripts.add(new Source("-e", options.sql));
        } else if (options.file != null) {
            scripts.add(decode(options.file, read(options.file, hadoop)));
        } else {
            scripts.add(decode("standard input", readBounded("standard input", standardInput)));
        }
        return scripts;
    }

    /** A name on the command line is a local file unless it has a scheme, as with Hive's own options. */
    static Path path(String name, Configuration hadoop) {
        return FileSystems.path(FileSystems.qualifyLocal(name, hadoop));
    }

    private static byte[] read(String name, Configuration hadoop) {
        Path path = path(name, hadoop);
        try (InputStream in = FileSystems.of(path, hadoop).open(path)) {
            return readBounded(name, in);
        } catch (IOException failure) {
            throw TenonException.usage(
                    "Cannot read " + name + ": " + TenonException.firstLine(failure) + ". Check the name.");
        }
    }

    private static byte[] readBounded(String name, InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(Limits.SCRIPT_LENGTH + 1);
        if (bytes.length > Limits.SCRIPT_LENGTH) {
            throw TenonException.usage(
                    name + " is larger than the limit of " + Units.bytes(Limits.SCRIPT_LENGTH) + ". Split it.");
        }
        return bytes;
    }

    private static Source decode(String name, byte[] bytes) {
        try {
            return new Source(
                    name, UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException notText) {
            throw TenonException.usage(name + " is not UTF-8 text. Save it as UTF-8.");
        }
    }
}
