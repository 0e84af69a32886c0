package dev.tenon.cli;

import dev.tenon.common.Distribution;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/** Finds a Java on which both Tenon and the Hadoop of the class path run. It is compiled for Java 8. */
final class Javas {
    private static final int OLDEST = 17;

    /** Later ones have dropped the call by which Hadoop before 3.4.3 finds the current user. */
    private static final int NEWEST_FOR_OLD_HADOOP = 22;

    private Javas() {}

    static boolean runningOneIsFit() {
        return isFit(running());
    }

    private static int running() {
        return feature(System.getProperty("java.specification.version"));
    }

    /** Of "1.8.0_412" or "17.0.15". */
    private static int feature(String version) {
        return Integer.parseInt(version.replaceFirst("^\"?(?:1\\.)?(\\d+).*", "$1"));
    }

    private static boolean isFit(int feature) {
        return feature >= OLDEST
                && (feature <= NEWEST_FOR_OLD_HADOOP
                        || Javas.class.getResource("/org/apache/hadoop/security/authentication/util/SubjectUtil.class")
                                != null);
    }

    /** Returns its home. A runtime that is only there as an archive is unpacked in {@code temporary}. */
    static File find(String[] arguments, File temporary) throws IOException, InterruptedException {
        if (runningOneIsFit()) {
            return new File(System.getProperty("java.home"));
        }
        List<File> homes = new ArrayList<>();
        Optional.ofNullable(System.getenv("TENON_JAVA_HOME")).map(File::new).ifPresent(homes::add);
        Distribution.runtimeFolder().ifPresent(homes::add);
        setting("tenon.java.home", arguments).ifPresent(homes::add);
        Optional<File> archive = setting("tenon.java.archive", arguments).filter(File::isFile);
        archive = archive.isPresent() ? archive : Distribution.runtimeArchive();
        if (!firstFit(homes).isPresent() && archive.isPresent()) {
            homes.addAll(unpack(archive.get(), temporary));
        }
        return firstFit(homes).orElseThrow(() -> new IOException(advice()));
    }

    private static String advice() {
        String remedy = Distribution.isInOozie()
                ? "put " + Distribution.RUNTIME + ".tar.gz from Tenon's Linux tarball in the workflow's lib folder."
                : "use Tenon's Linux tarball, which brings its own, or name one in TENON_JAVA_HOME.";
        return (running() < OLDEST ? "Tenon needs Java 17 or later" : "Hadoop before 3.4.3 needs Java 17 or 21")
                + ", and this is Java " + running() + ": " + remedy;
    }

    private static Optional<File> setting(String name, String[] arguments) {
        return Arrays.stream(arguments)
                .map(argument -> argument.replaceFirst("^(-D|--?hiveconf=)", ""))
                .filter(argument -> argument.startsWith(name + "="))
                .map(argument -> new File(argument.substring(name.length() + 1)))
                .reduce((earlier, later) -> later);
    }

    private static Optional<File> firstFit(List<File> homes) throws IOException {
        for (File home : homes) {
            Properties release = new Properties();
            if (new File(home, "release").isFile()) {
                try (InputStream in = Files.newInputStream(new File(home, "release").toPath())) {
                    release.load(in);
                }
            }
            if (isFit(feature(release.getProperty("JAVA_VERSION", "0")))) {
                return Optional.of(home);
            }
        }
        return Optional.empty();
    }

    /** Returns where its home may be, since an archive may or may not have a folder at its top. */
    private static List<File> unpack(File archive, File folder) throws IOException, InterruptedException {
        Process tar = new ProcessBuilder("tar", "-xzf", archive.getAbsolutePath(), "-C", folder.getPath())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (tar.waitFor() != 0) {
            throw new IOException("Cannot unpack " + archive + " in " + folder + ": check the archive and the disk.");
        }
        List<File> homes = new ArrayList<>(Arrays.asList(folder.listFiles()));
        homes.add(folder);
        return homes;
    }
}
