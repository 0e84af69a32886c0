package dev.tenon.yarn.launch;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.api.ApplicationConstants;

/**
 * Writes a container's command so that every word stays one word and stays text. A NodeManager replaces markers such as
 * {@code {{NAME}}} in it and then pastes it, as it is, into {@code bash -c "..."}. So it is read by two shells in turn.
 */
final class CommandLine {
    private static final Pattern SPECIAL = Pattern.compile("[\\p{ASCII}&&[^\\w./:=+,-]]");
    private static final Pattern SPECIAL_IN_DOUBLE_QUOTES = Pattern.compile("[\\\\$`\"]");

    /**
     * The C library would reserve 64 MB for each of eight threads to a core, which YARN's check of virtual memory counts.
     * It is set here because a NodeManager overwrites this variable with its own, which may be empty.
     */
    private static final String FEW_ARENAS = "export MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX:-4}; ";

    /**
     * Java takes the archive of classes only if it made it, and if the jar is as old as it was then, whereas a
     * NodeManager dates a file by when it fetched it. A Java that refuses the archive goes without its own too.
     */
    private static final String FIND_CLASSES = "classes=; made=" + ClassArchive.FOLDER + "/release; "
            + "[ -f $made ] && [ -f \"$home\"/release ] && [ \"$(<$made)\" = \"$(<\"$home\"/release)\" ] && "
            + "touch -c -r $made " + Deployment.JAR + " 2>/dev/null && "
            + "classes=-XX:SharedArchiveFile=" + ClassArchive.FOLDER + "/classes.jsa; ";

    private CommandLine() {}

    static String java(String javaHome, List<String> arguments) {
        return exec("home=" + (javaHome.isEmpty() ? "\"$JAVA_HOME\"" : quote(javaHome)) + "; ", arguments);
    }

    /** From an archive that YARN has unpacked, which may or may not have a folder at its top. */
    static String unpackedJava(String folder, List<String> arguments) {
        return exec("home=" + folder + "; [ -d $home/bin ] || home=$(echo " + folder + "/*/bin/..); ", arguments);
    }

    private static String exec(String findHome, List<String> arguments) {
        String command = FEW_ARENAS + findHome + FIND_CLASSES + "exec \"$home\"/bin/java $classes "
                + arguments.stream().map(CommandLine::quote).collect(joining(" "));
        String logs = ApplicationConstants.LOG_DIR_EXPANSION_VAR;
        return SPECIAL_IN_DOUBLE_QUOTES.matcher(command).replaceAll("\\\\$0") + " 1>" + logs + "/stdout 2>" + logs
                + "/stderr";
    }

    /** Each special character is quoted on its own, which also breaks up the NodeManager's markers. */
    private static String quote(String word) {
        return SPECIAL.matcher(word)
                .replaceAll(special ->
                        Matcher.quoteReplacement(special.group().equals("'") ? "\\'" : "'" + special.group() + "'"));
    }
}
