package dev.tenon.yarn.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.Setting;
import dev.tenon.common.Settings;
import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.util.StringUtils;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;

/**
 * The settings that are fixed when an application is submitted. A statement with others gets a new application.
 *
 * @param priority {@link Settings#AUTOMATIC} for the queue's
 * @param nodeLabel empty for the queue's
 * @param masterNodeLabel empty for that of the workers
 * @param runTag what the applications of all attempts at one run are tagged with, if the run has an identifier
 */
public record ApplicationSpec(
        String queue,
        String name,
        Set<String> tags,
        Optional<String> runTag,
        long priority,
        String nodeLabel,
        String masterNodeLabel,
        Map<ApplicationAccessType, String> access,
        String javaHome,
        String javaArchive,
        Map<String, String> environment,
        int masterMb,
        Duration heartbeatTimeout) {
    static final String TYPE = "TENON";

    public static ApplicationSpec of(Settings settings) {
        String name = settings.get(Settings.JOB_NAME);
        // Tags are short and lose their case, so the identifier itself will not do.
        Optional<String> runTag = Optional.of(settings.get(Settings.RUN_ID))
                .filter(run -> !run.isEmpty())
                .map(run -> "tenon-run-" + UUID.nameUUIDFromBytes(run.getBytes(UTF_8)));
        Set<String> tags = new HashSet<>(StringUtils.getTrimmedStringCollection(
                settings.get(Settings.JOB_TAGS) + "," + settings.get(Settings.LAUNCHER_TAGS)));
        runTag.ifPresent(tags::add);
        return new ApplicationSpec(
                settings.get(Settings.QUEUE),
                name.isEmpty() ? "Tenon" : name,
                Set.copyOf(tags),
                runTag,
                settings.get(Settings.PRIORITY),
                settings.get(Settings.NODE_LABEL),
                settings.get(Settings.MASTER_NODE_LABEL),
                Map.of(
                        ApplicationAccessType.VIEW_APP, accessList(settings, Settings.VIEW_ACL),
                        ApplicationAccessType.MODIFY_APP, accessList(settings, Settings.MODIFY_ACL)),
                settings.get(Settings.JAVA_HOME),
                settings.get(Settings.JAVA_ARCHIVE),
                environment(settings),
                settings.getInt(Settings.MASTER_MB),
                Duration.ofSeconds(settings.get(Settings.HEARTBEAT_TIMEOUT_SECONDS)));
    }

    private static Map<String, String> environment(Settings settings) {
        Map<String, String> variables = new HashMap<>();
        for (String variable : StringUtils.getTrimmedStrings(settings.get(Settings.CONTAINER_ENVIRONMENT))) {
            // A NodeManager writes the value into a script, between double quotes.
            if (!variable.matches("[A-Za-z_]\\w*=[^\"`$\\\\\\r\\n]*")) {
                throw TenonException.usage(Settings.CONTAINER_ENVIRONMENT.name() + " cannot hold "
                        + Spelling.quoted(variable) + ". Write NAME=value, without quotes, backslashes or $.");
            }
            variables.put(variable.substring(0, variable.indexOf('=')), variable.substring(variable.indexOf('=') + 1));
        }
        return Map.copyOf(variables);
    }

    /** As it was given: a leading blank says that it names only groups, and a blank alone that it names nobody. */
    private static String accessList(Settings settings, Setting<String> setting) {
        return settings.values().getOrDefault(setting.name(), " ");
    }
}
