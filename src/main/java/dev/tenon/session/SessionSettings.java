package dev.tenon.session;

import dev.tenon.common.RowSettings;
import dev.tenon.common.Settings;
import dev.tenon.sql.script.Variables;
import dev.tenon.storage.format.Formats;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** The settings and variables of a script, as SET and RESET change them. */
final class SessionSettings {
    /** Names that users take for Hive's. Any others are Hadoop's, and are passed on to it. */
    private static final Pattern HIVE_SETTING = Pattern.compile("(hive|tez|mapred|mapreduce)\\..*");

    private final Configuration hadoop;
    private final Settings initial;
    private final Map<String, String> variables;
    private final Set<String> withoutEffect = new TreeSet<>();
    private final Set<String> warnedOf = new HashSet<>();
    private Settings current;

    SessionSettings(Configuration hadoop, Settings initial, Map<String, String> variables) {
        this.hadoop = hadoop;
        this.initial = initial;
        this.variables = new HashMap<>(variables);
        current = checked(initial);
        initial.values().keySet().forEach(this::noteIfWithoutEffect);
    }

    /** Settings cannot know which formats there are. */
    static Settings checked(Settings settings) {
        Formats.forNewTable(false, settings);
        return settings;
    }

    Settings current() {
        return current;
    }

    Variables variables() {
        return new Variables(variables, current.values());
    }

    /** Hadoop's configuration with the settings on top. */
    Configuration configuration() {
        if (current.values().isEmpty()) {
            return hadoop;
        }
        Configuration configuration = new Configuration(hadoop);
        current.values().forEach(configuration::set);
        return configuration;
    }

    void set(String name, String value) {
        current = current.with(name, value);
        noteIfWithoutEffect(name);
    }

    void setVariable(String name, String value) {
        variables.put(name, value);
    }

    /** Returns the named settings, or all if there are no names, to what the command line gave. */
    void reset(List<String> names) {
        current = names.isEmpty() ? initial : current;
        names.forEach(name -> current = current.resetTo(initial, name));
    }

    /** As Hive answers {@code SET name}. The name has a prefix such as {@code hiveconf:}. */
    String describe(String prefixedName) {
        String name = prefixedName.replaceFirst("^hiveconf:", "");
        return variables()
                .find(prefixedName)
                .or(() -> current.describe(name))
                .or(() -> Optional.ofNullable(hadoop.getRaw(name)))
                .map(value -> name + "=" + value)
                .orElse(name + " is undefined");
    }

    List<String> describeAll() {
        return Stream.concat(
                        current.values().entrySet().stream().map(Object::toString),
                        variables.entrySet().stream().map(variable -> "hivevar:" + variable))
                .sorted()
                .toList();
    }

    /** Every setting that Tenon acts on, and then whatever else has been set. */
    List<List<String>> describeWithMeanings() {
        return Stream.concat(
                        Settings.all().stream()
                                .map(setting -> List.of(
                                        setting.name() + "="
                                                + current.describe(setting.name())
                                                        .orElseThrow(),
                                        setting.meaning())),
                        describeAll().stream()
                                .filter(assignment ->
                                        !Settings.names().contains(assignment.substring(0, assignment.indexOf('='))))
                                .map(assignment -> List.of(assignment, "")))
                .toList();
    }

    private void noteIfWithoutEffect(String name) {
        if (HIVE_SETTING.matcher(name).matches()
                && !Settings.names().contains(name)
                && Formats.all().stream().noneMatch(format -> format.obeys(name))
                && !RowSettings.includes(name)
                && warnedOf.add(name)) {
            withoutEffect.add(name);
        }
    }

    /** One warning for all such settings since the last one. */
    void warnOfSettingsWithoutEffect(Observer observer) {
        if (!withoutEffect.isEmpty()) {
            observer.warning("These settings have no effect in Tenon: " + String.join(", ", withoutEffect) + ".");
            withoutEffect.clear();
        }
    }
}
