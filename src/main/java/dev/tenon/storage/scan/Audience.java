package dev.tenon.storage.scan;

import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.LocalFiles;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.table.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Who, besides its owner, may certainly read all of a table once they are in its directory. Whatever cannot be told from modes alone
 * counts as nobody: an ACL, or a link to a place that has doors of its own.
 *
 * @param group one whose members may; otherwise empty
 * @param encrypted whether any of its files is
 */
record Audience(boolean everybody, String group, boolean encrypted) {
    static Audience of(FileSystem fileSystem, Path location) throws IOException {
        List<FileStatus> parts = new ArrayList<>();
        boolean isFile = !fileSystem.getFileStatus(location).isDirectory();
        List<Path> level = List.of(location);
        while (!level.isEmpty()) {
            List<FileStatus> found = Parallel.map(level, folder -> Directories.entries(fileSystem, folder)).stream()
                    .flatMap(List::stream)
                    .filter(entry -> isFile || !Names.isHidden(entry))
                    .toList();
            parts.addAll(found);
            level = found.stream()
                    .filter(FileStatus::isDirectory)
                    .map(FileStatus::getPath)
                    .toList();
        }
        boolean linked = isFile
                && !Directories.followLinks(fileSystem, location)
                        .equals(FileSystems.child(
                                Directories.followLinks(fileSystem, location.getParent()), location.getName()));
        boolean toGroups = !linked
                && parts.stream()
                        .allMatch(part ->
                                !part.hasAcl() && !part.isSymlink() && admits(part, FsPermission::getGroupAction));
        Set<String> groups = parts.stream().map(FileStatus::getGroup).collect(Collectors.toSet());
        return new Audience(
                toGroups && parts.stream().allMatch(part -> admits(part, FsPermission::getOtherAction)),
                // Java cannot see a local ACL, whose mask would pass for the group's rights.
                toGroups && groups.size() == 1 && !(fileSystem instanceof LocalFiles)
                        ? groups.iterator().next()
                        : "",
                parts.stream().anyMatch(FileStatus::isEncrypted));
    }

    private static boolean admits(FileStatus part, Function<FsPermission, FsAction> rights) {
        return rights.apply(part.getPermission()).implies(part.isDirectory() ? FsAction.READ_EXECUTE : FsAction.READ);
    }

    /** The mode under which a new file is readable by no more users than the table, nor than the umask allows. */
    FsPermission modeFor(FileStatus file) {
        boolean toGroup = everybody || (!file.hasAcl() && file.getGroup().equals(group));
        return new FsPermission(
                FsAction.READ_WRITE,
                file.getPermission().getGroupAction().and(toGroup ? FsAction.READ : FsAction.NONE),
                file.getPermission().getOtherAction().and(everybody ? FsAction.READ : FsAction.NONE));
    }
}
