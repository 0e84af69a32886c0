package dev.tenon.session.state;

import dev.tenon.catalog.metastore.client.MetastoreSettings;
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
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The settings and variables of a script, as SET and RESET change them. */
public final class SessionSettings {
    /** Names that users take for Hive's. Any others are Hadoop's, and are passed on to it. */
    private static final Pattern HIVE_SETTING = Pattern.compile("(hive|tez|mapred|mapreduce)\\..*");

    private final Configuration hadoop;
    private final Settings initial;
    private final Map<String, String> variables;
    private final Map<String, String> kept = new HashMap<>();
    private final Set<String> withoutEffect = new TreeSet<>();
    private final Set<String> warnedOf = new HashSet<>();
    private final Warnings warnings;
    private Settings current;
    private @Nullable Configuration site;

    /** The current ones over those of hive-site.xml, once they have been asked for. */
    private @Nullable Settings overSite;

    public SessionSettings(Configuration hadoop, Settings initial, Map<String, String> variables, Warnings warnings) {
        this.warnings = warnings;
        this.hadoop = hadoop;
        this.initial = initial;
        this.variables = new HashMap<>(variables);
        current = checked(initial);
        initial.values().keySet().forEach(this::noteIfWithoutEffect);
        initial.values()
                .forEach((name, value) -> Settings.warningFor(name, value).ifPresent(warnings));
    }

    /** Settings cannot know which formats there are. */
    public static Settings checked(Settings settings) {
        Formats.forNewTable(false, settings);
        return settings;
    }

    public Settings current() {
        if (!current.usesMetastore()) {
            return current;
        }
        if (overSite == null) {
            overSite = SiteSettings.below(current, site(), text -> {
                if (warnedOf.add(text)) {
                    warnings.accept(text);
                }
            });
        }
        return overSite;
    }

    /** Hive's own file of settings, which is read once. */
    Configuration site() {
        if (site == null) {
            site = MetastoreSettings.readSite();
        }
        return site;
    }

    public Variables variables() {
        return new Variables(variables, current().values());
    }

    /** Hadoop's configuration with the settings on top. */
    public Configuration configuration() {
        if (current.values().isEmpty()) {
            return hadoop;
        }
        Configuration configuration = new Configuration(hadoop);
        current().values().forEach(configuration::set);
        return configuration;
    }

    public void set(String name, String value) {
        current = current.with(name, value);
        overSite = null;
        noteIfWithoutEffect(name);
        Settings.warningFor(name, value).ifPresent(warnings);
    }

    /** For what the session itself keeps among the settings, which outlasts RESET. */
    public void keep(String name, String value) {
        kept.put(name, value);
        current = current.with(name, value);
        overSite = null;
    }

    public void setVariable(String name, String value) {
        variables.put(name, value);
    }

    /** Returns the named settings, or all if there are no names, to what the command line gave. */
    public void reset(List<String> names) {
        current = names.isEmpty() ? initial : current;
        names.forEach(name -> current = current.resetTo(initial, name));
        kept.forEach((name, value) -> current = current.with(name, value));
        overSite = null;
    }

    /** As Hive answers {@code SET name}. The name has a prefix such as {@code hiveconf:}. */
    public String describe(String prefixedName) {
        String name = prefixedName.replaceFirst("^hiveconf:", "");
        return variables()
                .find(prefixedName)
                .or(() -> current().describe(name))
                .or(() -> Optional.ofNullable(hadoop.getRaw(name)))
                .map(value -> name + "=" + value)
                .orElse(name + " is undefined");
    }

    public List<String> describeAll() {
        return Stream.concat(
                        current.values().entrySet().stream().map(Object::toString),
                        variables.entrySet().stream().map(variable -> "hivevar:" + variable))
                .sorted()
                .toList();
    }

    /** Every setting that Tenon acts on, and then whatever else has been set. */
    public List<List<String>> describeWithMeanings() {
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
    public void warnOfSettingsWithoutEffect(Consumer<String> observer) {
        withoutEffect.removeIf(name -> current.usesMetastore() && MetastoreSettings.includes(name));
        if (!withoutEffect.isEmpty()) {
            observer.accept("These settings have no effect in Tenon: " + String.join(", ", withoutEffect) + ".");
            withoutEffect.clear();
        }
    }
}
