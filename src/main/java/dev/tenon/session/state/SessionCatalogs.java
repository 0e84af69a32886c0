package dev.tenon.session.state;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Catalogs;
import dev.tenon.catalog.metastore.client.MetastoreSettings;
import dev.tenon.common.TenonException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The catalogs that the settings in force ask for. A metastore is contacted only when a statement needs something of it. */
public final class SessionCatalogs implements Catalogs, AutoCloseable {
    private final Catalog own;
    private final SessionSettings settings;
    private final Function<MetastoreSettings, Catalog> connector;
    private volatile @Nullable Catalog metastore;

    /** The script's settings that led to it. */
    private Map<String, String> way = Map.of();

    public SessionCatalogs(Catalog own, SessionSettings settings, Function<MetastoreSettings, Catalog> connector) {
        this.own = own;
        this.settings = settings;
        this.connector = connector;
    }

    @Override
    public Catalog own() {
        return own;
    }

    @Override
    public Catalog main() {
        if (!settings.current().usesMetastore()) {
            return own;
        }
        Catalog open = metastore;
        if (open == null) {
            way = currentWay();
            open = connector.apply(metastoreSettings());
            metastore = open;
        }
        return open;
    }

    private MetastoreSettings metastoreSettings() {
        return new MetastoreSettings(settings.configuration(), settings.site());
    }

    private Map<String, String> currentWay() {
        Map<String, String> values = new HashMap<>(settings.current().values());
        values.keySet().removeIf(name -> !MetastoreSettings.includes(name));
        return values;
    }

    @Override
    public Optional<String> adviceForUnknown() {
        try {
            return settings.current().usesMetastore()
                    ? Optional.empty()
                    : metastoreSettings()
                            .text(MetastoreSettings.URIS)
                            .map(uris -> "To use the tables of the metastore at " + uris + ", give --metastore.");
        } catch (TenonException unreadable) {
            return Optional.empty();
        }
    }

    public void endStatement() {
        Catalog open = metastore;
        if (open != null) {
            open.endStatement();
            if (!way.equals(currentWay())) {
                close();
            }
        }
    }

    @Override
    public void close() {
        Catalog open = metastore;
        metastore = null;
        if (open != null) {
            open.close();
        }
    }
}
