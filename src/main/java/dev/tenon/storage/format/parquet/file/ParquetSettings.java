package dev.tenon.storage.format.parquet.file;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** The settings that change how files are read or written. A table's own properties come before a script's settings. */
public record ParquetSettings(Map<String, String> properties) {
    public static final String BY_POSITION = "parquet.column.index.access";
    static final String SKIP_CONVERSION = "hive.parquet.timestamp.skip.conversion";
    static final String LEGACY_CONVERSION = "hive.parquet.timestamp.legacy.conversion.enabled";
    static final String PROLEPTIC_DEFAULT = "hive.parquet.date.proleptic.gregorian.default";

    public static final String WORD_TIMESTAMPS = "hive.parquet.write.int64.timestamp";
    public static final String TIME_UNIT = "hive.parquet.timestamp.time.unit";
    private static final String COMPRESSION = "parquet.compression";
    private static final String BLOCK_SIZE = "parquet.block.size";
    private static final String DICTIONARY = "parquet.enable.dictionary";

    public static final List<String> NAMES = List.of(
            BY_POSITION,
            SKIP_CONVERSION,
            LEGACY_CONVERSION,
            PROLEPTIC_DEFAULT,
            WORD_TIMESTAMPS,
            TIME_UNIT,
            COMPRESSION,
            BLOCK_SIZE,
            DICTIONARY);

    private static final List<String> CODECS = List.of("UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4", "LZ4_RAW");

    public static ParquetSettings of(Map<String, String> own, Configuration configuration) {
        Map<String, String> properties = new HashMap<>(own);
        for (String name : NAMES) {
            properties.computeIfAbsent(name, configuration::get);
        }
        // Hive takes this one property in any case.
        own.forEach((name, value) -> {
            if (name.equalsIgnoreCase(COMPRESSION) && !own.containsKey(COMPRESSION)) {
                properties.put(COMPRESSION, value);
            }
        });
        return new ParquetSettings(properties);
    }

    private Optional<String> given(String name) {
        return Optional.ofNullable(properties.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    public boolean isGiven(String name) {
        return given(name).isPresent();
    }

    public boolean flag(String name, boolean standard) {
        return Boolean.parseBoolean(choice(name, String.valueOf(standard), List.of("true", "false")));
    }

    private String choice(String name, String standard, List<String> choices) {
        String value = given(name).orElse(standard);
        return choices.stream()
                .filter(value::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> TenonException.usage(
                        name + " cannot be '" + value + "'. Give one of " + String.join(", ", choices) + "."));
    }

    /** The name of a Parquet codec. */
    public String codec() {
        return given(COMPRESSION).filter("NONE"::equalsIgnoreCase).isPresent()
                ? "UNCOMPRESSED"
                : choice(COMPRESSION, "SNAPPY", CODECS);
    }

    public long rowGroupBytes() {
        String value = given(BLOCK_SIZE).orElse(String.valueOf(128 * Units.MB));
        if (!value.matches("0*[1-9]\\d{0,17}")) {
            throw TenonException.usage(BLOCK_SIZE + " cannot be '" + value + "'. Give a number of bytes.");
        }
        return Long.parseLong(value);
    }

    public boolean usesDictionaries() {
        return flag(DICTIONARY, true);
    }

    /** As {@link Annotation#perSecond}, for the timestamps that are written. */
    public long timeUnitsPerSecond() {
        long perSecond = switch (choice(TIME_UNIT, "micros", List.of("millis", "micros", "nanos"))) {
            case "millis" -> Annotation.MILLIS;
            case "micros" -> Annotation.MICROS;
            default -> Annotation.NANOS;
        };
        return flag(WORD_TIMESTAMPS, false) ? perSecond : 0;
    }

    /** Refuses the values with which no file can be written. */
    public void checkForWriting() {
        codec();
        rowGroupBytes();
        usesDictionaries();
        timeUnitsPerSecond();
    }
}
