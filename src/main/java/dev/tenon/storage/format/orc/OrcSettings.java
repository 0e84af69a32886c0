package dev.tenon.storage.format.orc;

import dev.tenon.common.TenonException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcConf;

/** The {@code orc.*} properties of a writer: Tenon's defaults, and checks that ORC would make only inside a task. */
final class OrcSettings {
    private static final Map<OrcConf, String> DEFAULTS = Map.of(
            // Every Hive reads it.
            OrcConf.COMPRESS, "ZLIB",
            OrcConf.COMPRESSION_ZSTD_LEVEL, "1",
            // The hybrid calendar has no 5 to 14 October 1582.
            OrcConf.PROLEPTIC_GREGORIAN, "true",
            // Bounds the row index, which the writer leaves out of its estimate of memory.
            OrcConf.STRIPE_ROW_COUNT, "5000000");

    private static final Map<OrcConf, List<String>> CHOICES = Map.of(
            OrcConf.COMPRESS, List.of("NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD"),
            OrcConf.ENCODING_STRATEGY, List.of("SPEED", "COMPRESSION"),
            OrcConf.COMPRESSION_STRATEGY, List.of("SPEED", "COMPRESSION"),
            OrcConf.WRITE_FORMAT, List.of("0.11", "0.12"),
            OrcConf.DICTIONARY_IMPL, List.of("hash", "rbtree"),
            OrcConf.BLOOM_FILTER_WRITE_VERSION, List.of("original", "utf8"));

    private record Range(long least, long most) {}

    private static final Map<OrcConf, Range> RANGES = Map.of(
            OrcConf.STRIPE_SIZE, new Range(1, Long.MAX_VALUE),
            OrcConf.STRIPE_ROW_COUNT, new Range(1, Integer.MAX_VALUE),
            OrcConf.BLOCK_SIZE, new Range(1, Long.MAX_VALUE),
            OrcConf.BUFFER_SIZE, new Range(1, (1 << 23) - 1),
            OrcConf.ROW_INDEX_STRIDE, new Range(1000, Integer.MAX_VALUE),
            OrcConf.COMPRESSION_ZSTD_LEVEL, new Range(-131_072, 22),
            OrcConf.COMPRESSION_ZSTD_WINDOWLOG, new Range(10, 27),
            OrcConf.COMPRESSION_ZSTD_STRATEGY, new Range(0, 9));

    /** Where 0 means none, or the codec's own choice. */
    private static final Set<OrcConf> ALSO_ZERO = Set.of(OrcConf.ROW_INDEX_STRIDE, OrcConf.COMPRESSION_ZSTD_WINDOWLOG);

    /** They change neither rows nor files, and Tenon has its own ways. */
    private static final Set<OrcConf> WITHOUT_EFFECT = Set.of(
            OrcConf.USE_ZEROCOPY,
            OrcConf.MEMORY_POOL,
            OrcConf.BASE_DELTA_RATIO,
            OrcConf.INCLUDE_COLUMNS,
            OrcConf.ORC_MAX_DISK_RANGE_CHUNK_LIMIT);

    private OrcSettings() {}

    /** Whether this is one of Hive's names for a setting that the reader or the writer obeys. */
    static boolean obeysHiveName(String name) {
        return name.equals(ReadSettings.SCHEMA_EVOLUTION)
                || Stream.of(OrcConf.values())
                        .anyMatch(
                                setting -> name.equals(setting.getHiveConfName()) && !WITHOUT_EFFECT.contains(setting));
    }

    static void check(Map<String, String> properties) {
        for (OrcConf setting : OrcConf.values()) {
            String value = properties.get(setting.getAttribute());
            if (value != null) {
                normalize(setting, value);
            }
        }
    }

    /** What a script or the site has set, under ORC's names. */
    static Map<String, String> inSession(Configuration configuration) {
        Map<String, String> properties = new HashMap<>();
        for (OrcConf setting : OrcConf.values()) {
            inSession(setting, configuration).ifPresent(value -> properties.put(setting.getAttribute(), value));
        }
        return properties;
    }

    /** Most settings have a second name, such as {@code hive.exec.orc.default.compress}, which yields to the first. */
    static Optional<String> inSession(OrcConf setting, Configuration configuration) {
        return Stream.of(setting.getAttribute(), setting.getHiveConfName())
                .filter(Objects::nonNull)
                .map(configuration::get)
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Nothing comes from the machine's configuration, so that every attempt writes the same bytes. */
    static Configuration toConfiguration(Map<String, String> properties) {
        Configuration configuration = new Configuration(false);
        for (OrcConf setting : OrcConf.values()) {
            String value = properties.getOrDefault(setting.getAttribute(), DEFAULTS.get(setting));
            if (value != null) {
                setting.setString(configuration, normalize(setting, value));
            }
        }
        // ORC's trees are cheap to make and honest about their size. Its hash tables are neither.
        OrcConf.DICTIONARY_IMPL.setString(configuration, "rbtree");
        return configuration;
    }

    /** The value as ORC spells it. */
    static String normalize(OrcConf setting, String given) {
        String value = given.strip();
        if (setting == OrcConf.ENCRYPTION || setting == OrcConf.DATA_MASK) {
            throw TenonException.usage(
                    setting.getAttribute() + " is not supported: Tenon cannot write encrypted columns.");
        }
        Object standard = setting.getDefaultValue();
        List<String> choices = standard instanceof Boolean ? List.of("true", "false") : CHOICES.get(setting);
        if (choices != null) {
            return choices.stream()
                    .filter(value::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> refusal(setting, given, "one of " + String.join(", ", choices)));
        }
        if (standard instanceof Integer || standard instanceof Long) {
            Range range = RANGES.getOrDefault(setting, new Range(0, Long.MAX_VALUE));
            boolean fits = value.matches("-?\\d{1,18}")
                    && Long.parseLong(value) >= range.least()
                    && Long.parseLong(value) <= range.most();
            if (!fits && !(value.equals("0") && ALSO_ZERO.contains(setting))) {
                throw refusal(
                        setting,
                        given,
                        range.most() >= Integer.MAX_VALUE
                                ? "a whole number of at least " + range.least()
                                : "a whole number from " + range.least() + " to " + range.most());
            }
        } else if (standard instanceof Number) {
            boolean isNumber = value.matches("(\\d+\\.?\\d*|\\.\\d+)([eE]-?\\d+)?");
            if (!isNumber) {
                throw refusal(setting, given, "a number such as " + standard);
            }
            double number = Double.parseDouble(value);
            if (setting == OrcConf.BLOOM_FILTER_FPP && (number <= 0 || number >= 1)) {
                throw refusal(setting, given, "a number between 0 and 1");
            }
        }
        return value;
    }

    private static TenonException refusal(OrcConf setting, String value, String expected) {
        return TenonException.usage(setting.getAttribute() + " cannot be '" + value + "'. Give " + expected + ".");
    }
}
