package dev.tenon.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** A folder of Hadoop's settings, with each in the file where a site would have it. */
final class SiteFiles {
    private SiteFiles() {}

    static void write(Path folder, Map<String, String> settings) throws IOException {
        Files.createDirectories(folder);
        Map<String, Configuration> files = new HashMap<>();
        settings.forEach((name, value) -> files.computeIfAbsent(fileOf(name), file -> new Configuration(false))
                .set(name, value));
        for (Map.Entry<String, Configuration> file : files.entrySet()) {
            try (OutputStream out = Files.newOutputStream(folder.resolve(file.getKey()))) {
                file.getValue().writeXml(out);
            }
        }
        Files.copy(
                Path.of("integration-tests", "cluster-log4j.properties"),
                folder.resolve("log4j.properties"),
                StandardCopyOption.REPLACE_EXISTING);
    }

    private static String fileOf(String setting) {
        String[] words = setting.split("\\.", -1);
        return switch (words[0]) {
            case "dfs" -> "hdfs-site.xml";
            case "yarn" -> setting.startsWith("yarn.app.mapreduce.") ? "mapred-site.xml" : "yarn-site.xml";
            case "mapreduce" -> "mapred-site.xml";
            case "ssl" -> "ssl-" + words[1] + ".xml";
            default -> "core-site.xml";
        };
    }
}
