package dev.tenon.storage.format.json;

import dev.tenon.storage.format.FormatNames;
import dev.tenon.storage.format.text.line.Dialect;
import dev.tenon.storage.format.text.line.LineFileFormat;
import dev.tenon.vector.Field;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** JSON lines. They are found, compressed and shared among tasks as those of any text. */
public final class JsonFileFormat extends LineFileFormat {
    public static final String NAME = "JSON";
    public static final String OPENX_SERDE = "org.openx.data.jsonserde.JsonSerDe";

    private static final FormatNames NAMES = names(
            "JSON",
            List.of("JSON"),
            "JSONFILE",
            List.of(
                    "org.apache.hadoop.hive.serde2.JsonSerDe",
                    "org.apache.hive.hcatalog.data.JsonSerDe",
                    "org.apache.hcatalog.data.JsonSerDe",
                    OPENX_SERDE));

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public FormatNames names() {
        return NAMES;
    }

    @Override
    protected Dialect dialect(List<Field> columns, Map<String, String> properties, @Nullable Configuration reading) {
        return JsonDialect.of(columns, properties, reading);
    }
}
