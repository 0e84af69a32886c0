package dev.tenon.session.state;

import dev.tenon.common.RowSettings;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/** What a script that uses the metastore takes from {@code hive-site.xml}: the settings that change its rows, or let it run. */
final class SiteSettings {
    private static final Set<String> LIMITS = Set.of(
            Settings.MAX_PARTITIONS.name(),
            Settings.MAX_FILES.name(),
            Settings.TYPE_SAFETY.name(),
            Settings.AUXILIARY_JARS.name());

    /** The metastore applies these itself. */
    private static final String SERVERS = "hive.metastore.";

    private SiteSettings() {}

    /** A value that Tenon refuses must not stop every script, so it only gets a warning. */
    static Settings below(Settings given, Configuration site, Consumer<String> warnings) {
        Settings settings = given;
        Set<String> refused = new TreeSet<>();
        for (Map.Entry<String, String> entry : site) {
            String name = entry.getKey();
            if ((RowSettings.includes(name) || LIMITS.contains(name))
                    && !name.startsWith(SERVERS)
                    && !given.values().containsKey(name)) {
                try {
                    settings = SessionSettings.checked(settings.with(name, site.get(name)));
                } catch (TenonException unsupported) {
                    refused.add(name + "=" + entry.getValue());
                }
            }
        }
        if (!refused.isEmpty()) {
            warnings.accept(
                    "Tenon does not follow these settings of hive-site.xml: " + String.join(", ", refused) + ".");
        }
        return settings;
    }
}
