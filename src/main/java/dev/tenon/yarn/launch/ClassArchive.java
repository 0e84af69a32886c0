package dev.tenon.yarn.launch;

import dev.tenon.common.Distribution;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/**
 * What {@code bin/archive-classes} makes for containers. Java would run its code in the place of that of any jar of the
 * same size, so its name has the checksum of the jar that it was made from.
 */
public final class ClassArchive {
    /** In a container's working directory. */
    public static final String FOLDER = "tenon-classes";

    private ClassArchive() {}

    /** Prints the name for the jar that it is given. */
    public static void main(String[] arguments) throws IOException {
        System.out.println(nameFor(new File(arguments[0])));
    }

    public static Optional<File> of(File jar) throws IOException {
        return Distribution.beside(nameFor(jar));
    }

    static String nameFor(File jar) throws IOException {
        try (CheckedInputStream in = new CheckedInputStream(Files.newInputStream(jar.toPath()), new CRC32C())) {
            in.transferTo(OutputStream.nullOutputStream());
            return FOLDER + "-" + Long.toHexString(in.getChecksum().getValue()) + ".tar.gz";
        }
    }
}
