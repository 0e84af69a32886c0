package dev.tenon.sql.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.fs.FileSystems;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Reads the files that a command line or a script names. A name is a local file unless it has a scheme, as in Hive. */
public final class ScriptFiles {
    private ScriptFiles() {}

    public static Path path(String name, Configuration hadoop) {
        return FileSystems.path(FileSystems.qualifyLocal(name, hadoop));
    }

    public static byte[] read(String name, Configuration hadoop) {
        Path path = path(name, hadoop);
        try (InputStream in = FileSystems.of(path, hadoop).open(path)) {
            return readBounded(name, in);
        } catch (IOException failure) {
            throw TenonException.usage(
                    "Cannot read " + name + ": " + TenonException.firstLine(failure) + ". Check the name.");
        }
    }

    public static byte[] readBounded(String name, InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(Limits.SCRIPT_LENGTH + 1);
        if (bytes.length > Limits.SCRIPT_LENGTH) {
            throw TenonException.usage(
                    name + " is larger than the limit of " + Units.bytes(Limits.SCRIPT_LENGTH) + ". Split it.");
        }
        return bytes;
    }

    public static String decode(String name, byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException notText) {
            throw TenonException.usage(name + " is not UTF-8 text. Save it as UTF-8.");
        }
    }
}
