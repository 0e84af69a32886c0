package dev.tenon.storage.format.orc;

import dev.tenon.storage.table.Table;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcConf;

/** The settings that change what is read from a table's files. The table's own properties come first. */
record ReadSettings(Table table, Configuration configuration) {
    static final String SCHEMA_EVOLUTION = "hive.exec.schema.evolution";

    boolean allowsEvolution() {
        return configuration.getBoolean(SCHEMA_EVOLUTION, true);
    }

    /** Nothing if nobody has set it. */
    Optional<String> given(OrcConf setting) {
        return Optional.ofNullable(table.properties().get(setting.getAttribute()))
                .or(() -> OrcSettings.inSession(setting, configuration))
                .map(value -> OrcSettings.normalize(setting, value));
    }

    Optional<Boolean> flag(OrcConf setting) {
        return given(setting).map(Boolean::parseBoolean);
    }

    boolean flagOrDefault(OrcConf setting) {
        return flag(setting).orElse((Boolean) setting.getDefaultValue());
    }
}
