package dev.tenon.storage.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.tenon.storage.table.Names;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * What a turn changes, stored as JSON before the first change, so that anybody can undo it, finish it or read past it. Folders
 * are named from the directory that holds the staging directory, as {@code /a=1/b=2}, or by nothing for that directory itself.
 *
 * @param stagings the qualified names of all of the statement's staging directories. The journal in the first decides for all
 * @param made the folders that did not exist
 * @param emptied the folders that go once their files have
 * @param completed the folders that get a {@code _SUCCESS} file
 */
record Journal(
        List<String> stagings, List<Change> changes, List<String> made, List<String> emptied, List<String> completed) {
    /** The change to one folder. With {@code trash}, what is removed goes there. */
    record Change(String folder, List<Entry> removed, List<Entry> added, boolean trash) {}

    /** A file. A rename keeps its length and time, which tell it from another program's of the same name. */
    record Entry(String name, long length, long modified) {
        static Entry of(String name, FileStatus file) {
            return new Entry(name, file.getLen(), file.getModificationTime());
        }
    }

    void write(FileSystem fileSystem, Path file) throws IOException {
        try (OutputStream out = fileSystem.create(file, false)) {
            out.write(new Gson().toJson(this).getBytes(UTF_8));
        }
    }

    static Journal read(FileSystem fileSystem, Path file) throws IOException {
        String text;
        try (InputStream in = fileSystem.open(file)) {
            text = new String(in.readAllBytes(), UTF_8);
        }
        try {
            Journal journal = new Gson().fromJson(text, Journal.class);
            journal.requireOwnPaths(file);
            return journal;
        } catch (JsonParseException | NullPointerException damaged) {
            throw new IOException(file + " is damaged, so the publication that it describes cannot be undone", damaged);
        }
    }

    /** It may have been planted, and must not make this user move files elsewhere. */
    private void requireOwnPaths(Path file) throws IOException {
        boolean inside =
                Stream.of(changes.stream().map(Change::folder), made.stream(), emptied.stream(), completed.stream())
                                .flatMap(folders -> folders)
                                .map(folder -> folder + "/")
                                .allMatch(folder -> folder.startsWith("/") && !folder.contains("/../"))
                        && changes.stream()
                                .flatMap(change -> Stream.concat(change.removed.stream(), change.added.stream()))
                                .noneMatch(entry -> entry.name.contains("/"))
                        && !stagings.isEmpty()
                        && stagings.stream()
                                .allMatch(staging -> Names.STAGING
                                        .matcher(staging.substring(staging.lastIndexOf('/') + 1))
                                        .matches());
        if (!inside) {
            throw new IOException(file + " names files outside its target. Remove it");
        }
    }

    /** {@code _SUCCESS} tells other programs that all is there, so its folder is emptied first and put right last. */
    List<Change> changesOf(boolean completedFolders) {
        return changes.stream()
                .filter(change -> completed.contains(change.folder) == completedFolders)
                .toList();
    }
}
