package dev.tenon.yarn.client;

import dev.tenon.bridge.Libraries;
import dev.tenon.common.Distribution;
import dev.tenon.common.TenonException;
import dev.tenon.yarn.launch.ClassArchive;
import dev.tenon.yarn.launch.Deployment;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Uploads what users' code needs in containers. Jars are kept for later runs. Other files may hold data, and go with the application. */
final class Parcels {
    /** The same jars must give the same archive. */
    private static final LocalDateTime NO_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private static final String ARCHIVE = "(?i).*\\.(zip|jar|tar|tgz|tar\\.gz)";

    private Parcels() {}

    static List<Deployment.Extra> upload(List<Libraries.Parcel> parcels, Staging staging) throws IOException {
        Set<String> names = new HashSet<>(
                Set.of(Deployment.JAR, Deployment.CONFIGURATION, Distribution.RUNTIME, ClassArchive.FOLDER, "tmp"));
        List<Deployment.Extra> extras = new ArrayList<>();
        for (Libraries.Parcel parcel : parcels) {
            if (!names.add(parcel.name())) {
                throw TenonException.usage(
                        "A container would get two files called " + parcel.name() + ". Rename the one that was added.");
            }
            extras.add(upload(parcel, staging));
        }
        return extras;
    }

    private static Deployment.Extra upload(Libraries.Parcel parcel, Staging staging) throws IOException {
        String name = parcel.name();
        Libraries.Kind kind = parcel.kind();
        if (kind == null) {
            return new Deployment.Extra(name, staging.uploadOnce(name + ".zip", out -> zip(parcel.files(), out)), true);
        }
        Path file = parcel.files().get(0);
        Staging.Content content = out -> Files.copy(file, out);
        if (kind == Libraries.Kind.JAR) {
            boolean folder = Files.isDirectory(file);
            return new Deployment.Extra(
                    name, staging.uploadOnce(name, folder ? out -> zipFolder(file, out) : content), false);
        }
        // YARN goes by the ending.
        if (kind == Libraries.Kind.ARCHIVE && !name.matches(ARCHIVE)) {
            throw TenonException.usage("YARN cannot unpack " + name + ". Make it a .zip or a .tar.gz file.");
        }
        // A NodeManager writes the name into a script.
        if (!name.matches("[\\p{L}\\p{N}_][\\p{L}\\p{N}_ .+=@-]*")) {
            throw TenonException.usage(
                    "YARN cannot give a container a file called " + name + ". Use letters, digits, _, - and dots.");
        }
        return new Deployment.Extra(
                name, staging.uploadForNow("added-" + name, content), kind == Libraries.Kind.ARCHIVE);
    }

    /** Hive has hundreds of jars, and a NodeManager fetches one file at a time. */
    private static void zip(List<Path> entries, OutputStream out) throws IOException {
        ZipOutputStream zip = open(out);
        for (int index = 0; index < entries.size(); index++) {
            Path entry = entries.get(index);
            add(entry, String.format(Locale.ROOT, "%05d-%s", index, entry.getFileName()), zip);
        }
        zip.finish();
    }

    private static void zipFolder(Path folder, OutputStream out) throws IOException {
        ZipOutputStream zip = open(out);
        add(folder, "", zip);
        zip.finish();
    }

    private static ZipOutputStream open(OutputStream out) {
        ZipOutputStream zip = new ZipOutputStream(out);
        zip.setLevel(Deflater.NO_COMPRESSION);
        return zip;
    }

    private static void add(Path top, String name, ZipOutputStream zip) throws IOException {
        try (Stream<Path> tree = Files.walk(top, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
                ZipEntry entry =
                        new ZipEntry(Path.of(name).resolve(top.relativize(file)).toString());
                entry.setTimeLocal(NO_TIME);
                zip.putNextEntry(entry);
                Files.copy(file, zip);
            }
        }
    }
}
