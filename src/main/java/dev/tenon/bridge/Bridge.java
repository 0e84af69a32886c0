package dev.tenon.bridge;

import dev.tenon.common.Settings;
import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Hive's jars and, above them, a script's. Loaders are kept, so a process starts Hive once however many scripts it runs. */
public final class Bridge {
    private static final String SAMPLE = "org.apache.hadoop.hive.ql.udf.generic.GenericUDF";

    /** Hive 3 brought the timestamps without a zone that Tenon has. */
    private static final String SAMPLE_OF_HIVE_3 = "org.apache.hadoop.hive.serde2.io.TimestampWritableV2";

    private record Jar(Path file, long length, long modified) {}

    private record Added(Hive hive, List<Jar> jars) {}

    private static final Map<String, Hive> HIVES = new ConcurrentHashMap<>();
    private static final Map<Added, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    private final Hive hive;
    private final ClassLoader loader;
    private final List<String> missingJars;

    public interface Action<T> {
        T run(Hive hive) throws Exception;
    }

    public interface Step {
        void run() throws Exception;
    }

    /** Words a failure, given what went wrong in a clause. */
    public interface Blame extends BiFunction<String, Throwable, TenonException> {}

    private Bridge(Hive hive, ClassLoader loader, List<String> missingJars) {
        this.hive = hive;
        this.loader = loader;
        this.missingJars = missingJars;
    }

    /** The {@code subject} is what needs it, as a message would begin. */
    public static Bridge of(Configuration configuration, String subject) {
        Libraries libraries = new Libraries(configuration);
        Hive hive = HIVES.computeIfAbsent(libraries.classPath(), unused -> start(libraries, subject));
        List<Jar> jars = new ArrayList<>();
        List<String> missing = new ArrayList<>();
        for (String location : libraries.added(Libraries.Kind.JAR)) {
            libraries
                    .jar(location)
                    .map(Path::toFile)
                    .ifPresentOrElse(file -> jars.add(describe(file)), () -> missing.add(location));
        }
        ClassLoader loader = LOADERS.computeIfAbsent(
                new Added(hive, jars),
                unused -> new URLClassLoader(
                        "added",
                        urls(jars.stream().map(Jar::file)),
                        hive.getClass().getClassLoader()));
        return new Bridge(hive, loader, missing);
    }

    private static Jar describe(File file) {
        return new Jar(file.toPath(), file.length(), file.lastModified());
    }

    private static Hive start(Libraries libraries, String subject) {
        HiveLoader loader = new HiveLoader(urls(libraries.hive().stream()));
        String remedy = " Set " + Settings.HIVE_CLASS_PATH.name()
                + " to those of Hive 3.1 or later, as in /opt/hive/lib/*, or set HIVE_HOME.";
        if (loader.findResource(HiveLoader.fileOf(SAMPLE)) == null) {
            throw TenonException.usage(subject + " needs Hive's jars"
                    + (libraries.nameHive() ? ", but hive-exec is not in " + libraries.classPath() : "") + "."
                    + remedy);
        }
        if (loader.findResource(HiveLoader.fileOf(SAMPLE_OF_HIVE_3)) == null) {
            throw TenonException.usage(
                    subject + " needs newer jars of Hive's than are in " + libraries.classPath() + "." + remedy);
        }
        try {
            return (Hive) loader.loadClass(HiveLoader.INSIDE + "LoadedHive")
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError failure) {
            throw new TenonException(
                    TenonException.Category.USAGE,
                    subject + " needs Hive's jars, which do not load: " + rootOf(failure) + "." + remedy,
                    failure);
        }
    }

    private static URL[] urls(Stream<Path> files) {
        return files.map(Bridge::url).toArray(URL[]::new);
    }

    private static URL url(Path file) {
        try {
            return file.toUri().toURL();
        } catch (MalformedURLException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** Hive finds users' classes through the thread's loader. A {@link TenonException} passes as it is. */
    public <T> T call(Action<T> action, Blame blame) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return action.run(hive);
        } catch (TenonException | Unwinding own) {
            throw own;
        } catch (Exception | LinkageError | AssertionError | StackOverflowError thrown) {
            Throwable root = rootOf(thrown);
            if (root instanceof OutOfMemoryError fatal) {
                throw fatal;
            }
            throw blame.apply(explain(root), thrown);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    public void run(Step step, Blame blame) {
        call(
                unused -> {
                    step.run();
                    return true;
                },
                blame);
    }

    /** Carries what Tenon's own code has thrown out through a call. */
    static final class Unwinding extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unwinding() {
            super(null, null, false, false);
        }
    }

    public static Throwable rootOf(Throwable thrown) {
        Throwable root = thrown;
        for (int depth = 0; depth < 100 && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        return root;
    }

    private String explain(Throwable root) {
        if (root instanceof ClassNotFoundException) {
            return "there is no class " + root.getMessage() + ". "
                    + (missingJars.isEmpty()
                            ? "Add its jar with ADD JAR, or to " + Settings.HIVE_CLASS_PATH.name() + "."
                            : "It may be in a jar that is missing: " + String.join(", ", missingJars)
                                    + ". Correct the path, or add the jar to " + Settings.HIVE_CLASS_PATH.name() + ".");
        }
        String place = Stream.of(root.getStackTrace())
                .filter(frame -> "added".equals(frame.getClassLoaderName()))
                .findFirst()
                .map(frame -> ", at " + frame.getClassName() + "." + frame.getMethodName() + " (line "
                        + frame.getLineNumber() + ")")
                .orElse("");
        String text = root.toString().lines().findFirst().orElse("").replaceFirst("[.\\s]+$", "");
        return Spelling.shortened(text, 500) + place + ".";
    }
}
