package dev.tenon.common;

import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.Collections;
import java.util.Optional;

/** Finds Tenon's own files. It is compiled for Java 8. */
public final class Distribution {
    /** The name of the Java runtime that comes with Tenon: of its folder, and with an ending, of its archive. */
    public static final String RUNTIME = "tenon-java";

    private Distribution() {}

    /** Absent for loose classes. The code source would be the folder into which {@code yarn jar} has unpacked it. */
    public static Optional<File> jar() {
        try {
            for (URL copy : Collections.list(
                    Distribution.class.getClassLoader().getResources("dev/tenon/common/Distribution.class"))) {
                if (copy.getProtocol().equals("jar")) {
                    return Optional.of(new File(((JarURLConnection) copy.openConnection())
                            .getJarFileURL()
                            .toURI()));
                }
            }
            return Optional.empty();
        } catch (IOException | URISyntaxException failure) {
            throw new IllegalStateException("Cannot find tenon.jar on the class path", failure);
        }
    }

    public static Optional<File> runtimeFolder() {
        return beside(RUNTIME);
    }

    public static Optional<File> runtimeArchive() {
        return beside(RUNTIME + ".tar.gz");
    }

    public static boolean isInOozie() {
        return System.getProperty("oozie.action.conf.xml") != null;
    }

    /** Oozie scatters the files of a workflow's {@code lib}, and links to them from the working directory. */
    public static Optional<File> beside(String name) {
        Optional<File> file = isInOozie()
                ? Optional.of(new File(name).getAbsoluteFile())
                : jar().map(jar -> new File(jar.getParentFile(), name));
        return file.filter(File::exists);
    }
}
