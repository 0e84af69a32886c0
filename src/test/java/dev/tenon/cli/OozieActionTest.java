package dev.tenon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OozieActionTest {
    @TempDir
    Path folder;

    @Test
    void outputStaysWithinOoziesLimit() throws IOException {
        OozieAction action = new OozieAction(
                "id", folder.resolve("action.xml"), folder.resolve("output"), folder.resolve("children"));

        // Each of these characters takes six bytes in a properties file.
        action.capture(List.of(), "hdfs:///" + "é".repeat(400));

        Properties output = new Properties();
        try (InputStream in = Files.newInputStream(action.outputFile())) {
            output.load(in);
        }
        assertThat(Files.size(action.outputFile())).isLessThanOrEqualTo(2048);
        assertThat(output).containsEntry("rows", "0").containsKey("strategy").doesNotContainKey("report");
    }

    @Test
    void leavesOutWhatOozieHasCopiedFromMapReducesSiteFile() throws IOException {
        Configuration settings = new Configuration(false);
        settings.set("mapreduce.job.reduces", "1");
        settings.set("mapreduce.task.timeout", "5");
        settings.set("mapreduce.job.queuename", "etl");
        try (OutputStream out = Files.newOutputStream(folder.resolve("mapred-site.xml"))) {
            settings.writeXml(out);
        }
        settings.set("mapreduce.task.timeout", "6");
        OozieAction action = new OozieAction(
                "id", folder.resolve("action.xml"), folder.resolve("output"), folder.resolve("children"));
        try (OutputStream out = Files.newOutputStream(action.configurationFile())) {
            settings.writeXml(out);
        }

        try (URLClassLoader launcher =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            Configuration hadoop = new Configuration(false);
            hadoop.setClassLoader(launcher);
            assertThat(action.configure(hadoop))
                    .containsOnlyKeys("tenon.run.id", "mapreduce.task.timeout", "mapreduce.job.queuename");
        }
    }

    @Test
    void takesFromASitesSettingsThoseThatChangeRows(@TempDir Path folder) throws IOException {
        Configuration site = new Configuration(false);
        site.set("hive.local.time.zone", "Asia/Shanghai", "hive-site.xml");
        site.set("hive.tez.container.size", "9999", "hive-site.xml");
        site.set("mapreduce.input.pathFilter.class", "some.Filter");
        OozieAction action = new OozieAction(
                "id", folder.resolve("action.xml"), folder.resolve("output"), folder.resolve("children"));
        try (OutputStream out = Files.newOutputStream(action.configurationFile())) {
            site.writeXml(out);
        }

        assertThat(action.configure(new Configuration(false)))
                .containsOnlyKeys("tenon.run.id", "hive.local.time.zone", "mapreduce.input.pathFilter.class");
    }
}
