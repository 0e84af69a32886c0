package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.api.Tenon;
import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import dev.tenon.sql.script.ScriptFiles;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Where {@code --report} points. */
record ReportFile(Path path, FileSystem fileSystem) {
    /** Finds a bad name now, and not after the work is done. */
    static ReportFile check(String name, Configuration hadoop) throws IOException {

        Path path = ScriptFiles.path(name, hadoop);
        FileSystem fileSystem = FileSystems.of(path, hadoop);
        if (fileSystem.exists(path) && fileSystem.getFileStatus(path).isDirectory()) {
            throw TenonException.usage("--report " + name + " is a directory. Give the name of a file.");
        }
        return new ReportFile(path, fileSystem);
    }

    void write(Tenon tenon) {
        try (Writer out = new BufferedWriter(new OutputStreamWriter(fileSystem.create(path, true), UTF_8))) {
            if (path.getName().endsWith(".html")) {
                tenon.writeHtmlReport(out);
            } else {
                tenon.writeReport(out);
            }
        } catch (IOException failure) {
            throw TenonException.environment(
                    "Cannot write the report to " + path + ": " + TenonException.firstLine(failure), failure);
        }
    }
}
