package dev.tenon.session.state;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.script.ScriptCatalog;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Scratch;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.scan.TableDirectories;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;

/** Where temporary tables lie: each in a scratch directory of its own, so that it is private and a dead run's is reclaimed. */
public final class TemporarySpace implements AutoCloseable {
    /** Rows from an encryption zone were about to go to these temporary tables, which are in none. Nothing has changed yet. */
    static final class NeedsEncryption extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final transient List<String> locations;
        private final transient List<String> zones;

        private NeedsEncryption(List<String> locations, List<String> zones) {
            this.locations = locations;
            this.zones = zones;
        }
    }

    private final SessionSettings settings;
    private final Warnings warnings;
    private final Map<String, Scratch> byLocation = new ConcurrentHashMap<>();

    /** Of the statement that is running, once it has turned out to read any. */
    private List<String> zones = List.of();

    public TemporarySpace(SessionSettings settings, Warnings warnings) {
        this.settings = settings;
        this.warnings = warnings;
    }

    /** The location for a new table. It does not exist yet. */
    public String open() {
        Configuration configuration = settings.configuration();
        Scratch scratch = zones.isEmpty()
                ? Scratch.create(
                        settings.current(),
                        !FileSystems.qualify("/", configuration).startsWith("file:"),
                        configuration,
                        warnings)
                : Scratch.encrypted(zones, settings.current(), configuration, warnings);
        String location = scratch.directory() + "/rows";
        byLocation.put(location, scratch);
        return location;
    }

    public boolean holds(String location) {
        return byLocation.containsKey(location);
    }

    /** Whether one lies in that directory, as it does if it has rows from there that are encrypted. */
    public boolean liesIn(String directory) {
        return byLocation.keySet().stream().anyMatch(location -> location.startsWith(directory + "/"));
    }

    /** Does nothing to any other location. */
    public void release(String location) {
        Optional.ofNullable(byLocation.remove(location)).ifPresent(Scratch::close);
    }

    /** To be called before rows from these encrypted folders, if there are any, are written to the targets. */
    public void requireEncrypted(List<Target> targets, List<String> encryptedInputs) {
        List<String> exposed = targets.stream()
                .map(Target::location)
                .distinct()
                .filter(location -> !encryptedInputs.isEmpty()
                        && holds(location)
                        && !requireNonNull(byLocation.get(location)).isEncrypted())
                .toList();
        if (!exposed.isEmpty()) {
            throw new NeedsEncryption(exposed, encryptedInputs);
        }
    }

    /** Runs a statement, and again if its temporary tables must first move into an encryption zone. */
    public void run(ScriptCatalog catalog, Runnable statement) {
        try {
            statement.run();
        } catch (NeedsEncryption need) {
            zones = need.zones;
            // Those that the statement itself had made are gone, and it will make them in the zone.
            for (String location : need.locations.stream().filter(this::holds).toList()) {
                String encrypted = open();
                TableDirectories.copy(location, encrypted, settings.configuration());
                catalog.relocate(location, encrypted);
                release(location);
            }
            run(catalog, statement);
        } finally {
            zones = List.of();
        }
    }

    @Override
    public void close() {
        byLocation.keySet().forEach(this::release);
    }
}
