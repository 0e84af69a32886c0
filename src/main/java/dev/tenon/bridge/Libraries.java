package dev.tenon.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ClassUtil;
import org.apache.hadoop.util.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The jars and files that a configuration names for users' code, and where they are on this machine. In a container, that is where
 * YARN has put the {@link #parcels} of the client.
 */
public record Libraries(Configuration configuration) {
    /** A system property, which is true in Tenon's own containers. */
    public static final String SHIPPED = "tenon.shipped";

    private static final String HIVE_FOLDER = "tenon-hive";

    /** What a script can add. Each has a setting of Hive's that lists what has been added. */
    public enum Kind {
        JAR,
        FILE,
        ARCHIVE;

        public String setting() {
            return "hive.added." + name().toLowerCase(Locale.ROOT) + "s.path";
        }
    }

    /**
     * What a container must have in its working directory under this name.
     *
     * @param kind null for a folder with all of the files, whose names there sort in this order
     * @param modified when the latest of them changed
     */
    public record Parcel(String name, @Nullable Kind kind, List<Path> files, long modified) {
        Parcel(String name, @Nullable Kind kind, List<Path> files) {
            this(
                    name,
                    kind,
                    files,
                    files.stream()
                            .mapToLong(file -> file.toFile().lastModified())
                            .max()
                            .orElse(0));
        }
    }

    /** As in Hive, a path without a scheme is on the client's disk. */
    public static String qualify(String path, Configuration configuration) {
        return path.matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]*:/.*")
                ? FileSystems.qualify(path, configuration)
                : FileSystems.qualifyLocal(path, configuration);
    }

    /** Whether anybody has said where Hive's jars are. */
    public boolean nameHive() {
        return !classPath().isEmpty();
    }

    String classPath() {
        String given = Objects.requireNonNullElse(configuration.getRaw(Settings.HIVE_CLASS_PATH.name()), "");
        String home = Objects.requireNonNullElse(System.getenv("HIVE_HOME"), "");
        return !given.isBlank() || home.isEmpty()
                ? given.strip()
                : home + "/lib/*" + File.pathSeparator + home + "/auxlib/*";
    }

    /** In the order in which they are searched. */
    List<Path> hive() {
        if (Boolean.getBoolean(SHIPPED)) {
            return list(Path.of(HIVE_FOLDER)).toList();
        }
        return Stream.of(classPath().split(File.pathSeparator, -1))
                .filter(entry -> !entry.isEmpty())
                .flatMap(
                        entry -> entry.endsWith("*") ? jarsIn(entry.substring(0, entry.length() - 1)) : existing(entry))
                .map(Path::toAbsolutePath)
                .toList();
    }

    /** Hive's main jar has newer copies of some libraries that lie beside it. */
    private static Stream<Path> jarsIn(String folder) {
        return list(Path.of(folder))
                .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar") && Files.exists(file))
                .sorted(Comparator.comparing(
                        file -> !file.getFileName().toString().startsWith("hive-exec")));
    }

    private static Stream<Path> existing(String entry) {
        return Stream.of(Path.of(entry)).filter(Files::exists);
    }

    private static Stream<Path> list(Path folder) {
        if (!Files.isDirectory(folder)) {
            return Stream.empty();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList().stream();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** As the script has named them. */
    List<String> added(Kind kind) {
        Stream<String> settings = kind == Kind.JAR
                ? Stream.of(Settings.AUXILIARY_JARS.name(), kind.setting())
                : Stream.of(kind.setting());
        return settings.flatMap(
                        setting -> StringUtils.getTrimmedStringCollection(configuration.getRaw(setting)).stream())
                .distinct()
                .toList();
    }

    /** Nothing if there is no such file. */
    Optional<Path> jar(String location) {
        return Boolean.getBoolean(SHIPPED)
                ? existing(linkTo(location)).findFirst()
                : LocalCopies.of(location, configuration);
    }

    private static String linkTo(String jar) {
        return "tenon-" + UUID.nameUUIDFromBytes(jar.getBytes(UTF_8)) + ".jar";
    }

    /** Jars that are missing are left out, since nothing may need them. */
    public List<Parcel> parcels() {
        List<Parcel> parcels = new ArrayList<>();
        parcels.add(new Parcel(
                HIVE_FOLDER, null, Stream.concat(hive().stream(), mapReduce()).toList()));
        for (String location : added(Kind.JAR)) {
            jar(location).ifPresent(file -> parcels.add(new Parcel(linkTo(location), Kind.JAR, List.of(file))));
        }
        for (Kind kind : List.of(Kind.FILE, Kind.ARCHIVE)) {
            for (String location : added(kind)) {
                Path file = LocalCopies.of(location, configuration)
                        .filter(Files::isRegularFile)
                        .orElseThrow(() -> TenonException.usage("There is no file " + location + ", which ADD " + kind
                                + " names. Correct that, or take it back with DELETE " + kind + "."));
                parcels.add(new Parcel(file.getFileName().toString(), kind, List.of(file)));
            }
        }
        return parcels;
    }

    /** Hive needs this jar of Hadoop's, which a client has and YARN's class path lacks. */
    private static Stream<Path> mapReduce() {
        try {
            Class<?> sample =
                    Class.forName("org.apache.hadoop.mapred.JobConf", false, Libraries.class.getClassLoader());
            return Stream.ofNullable(ClassUtil.findContainingJar(sample)).map(Path::of);
        } catch (ClassNotFoundException amongHivesJars) {
            return Stream.empty();
        }
    }
}
