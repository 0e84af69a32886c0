package dev.tenon.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;

/**
 * Loads Hive's jars. Hive never sees Tenon's copies of its classes and of ORC's, and prefers its own libraries to Hadoop's. It shares
 * with Tenon only what passes between the two: the JDK, Hadoop, logging and Tenon's own types.
 */
final class HiveLoader extends URLClassLoader {
    /** Tenon's classes that name Hive's. They are in Tenon's jar, but can be linked only here. */
    static final String INSIDE = "dev.tenon.bridge.hive.";

    /** Tenon has a class to take the place of this one of Hive's. */
    private static final String STAND_IN = "org.apache.hadoop.hive.common.StringInternUtils";

    private static final List<String> NEVER_SHARED =
            List.of("org.apache.hadoop.hive.", "org.apache.hive.", "org.apache.orc.");
    private static final List<String> SHARED = List.of(
            "java.",
            "javax.",
            "org.w3c.",
            "org.xml.",
            "org.apache.hadoop.",
            "org.slf4j.",
            "org.apache.log4j.",
            "org.apache.commons.logging.",
            "org.xerial.snappy.",
            "dev.tenon.");

    static {
        registerAsParallelCapable();
    }

    HiveLoader(URL[] jars) {
        super("hive", jars, HiveLoader.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            if (name.startsWith(INSIDE) || name.equals(STAND_IN)) {
                return defineInside(name);
            }
            if (NEVER_SHARED.stream().anyMatch(name::startsWith)) {
                return findClass(name);
            }
            boolean shared = SHARED.stream().anyMatch(name::startsWith);
            return shared || findResource(fileOf(name)) == null ? super.loadClass(name, resolve) : findClass(name);
        }
    }

    private Class<?> defineInside(String name) throws ClassNotFoundException {
        try (InputStream in = getParent().getResourceAsStream(fileOf(name))) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException failure) {
            throw new ClassNotFoundException(name, failure);
        }
    }

    static String fileOf(String className) {
        return className.replace('.', '/') + ".class";
    }
}
