package dev.tenon.storage.format.orc;

import dev.tenon.common.TenonException;
import dev.tenon.storage.format.Footer;
import dev.tenon.storage.format.schema.ColumnMapping;
import dev.tenon.storage.format.schema.Matching;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcConf;

/** The settings that change what is read from a table's files. The table's own properties come first. */
record ReadSettings(Table table, Configuration configuration) {
    static final String SCHEMA_EVOLUTION = "hive.exec.schema.evolution";

    boolean allowsEvolution() {
        return configuration.getBoolean(SCHEMA_EVOLUTION, true);
    }

    Matching matching() {
        return new Matching(
                flag(OrcConf.FORCE_POSITIONAL_EVOLUTION)
                        .map(byPosition -> byPosition ? Matching.Rule.POSITION : Matching.Rule.NAME)
                        .orElse(Matching.Rule.UNDECIDED),
                given(OrcConf.FORCE_POSITIONAL_EVOLUTION_LEVEL)
                        .map(Long::parseLong)
                        .orElse(1L),
                OrcConf.FORCE_POSITIONAL_EVOLUTION.getAttribute());
    }

    /** For each of {@link Table#columns}, an index into the footer's fields, or {@link ColumnMapping#MISSING}. */
    int[] sources(Footer footer) {
        Matching matching = matching();
        if (matching.rule() != Matching.Rule.POSITION
                && ColumnMapping.isNameless(footer.fields())
                && !flagOrDefault(OrcConf.TOLERATE_MISSING_SCHEMA)) {
            throw TenonException.data(
                    footer.path() + " does not name its columns. To match them by position, set "
                            + OrcConf.TOLERATE_MISSING_SCHEMA.getAttribute() + " to true.",
                    null);
        }
        int[] sources = matching.sources(table.columns(), footer.fields());
        if (matching.rule() == Matching.Rule.UNDECIDED && sources.length > 0 && ColumnMapping.findsNone(sources)) {
            throw TenonException.data(
                    footer.path() + " has none of the columns of table " + table.name() + ", but "
                            + footer.fields().stream().map(Field::name).limit(8).toList()
                            + ". Use the file's names, or match by position with TBLPROPERTIES ('" + matching.setting()
                            + "'='true').",
                    null);
        }
        return sources;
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
