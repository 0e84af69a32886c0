package dev.tenon.sql.script;

import dev.tenon.common.TenonException;
import java.util.Map;
import java.util.Optional;

/**
 * What {@code ${...}} can name, besides the environment and Java's system properties.
 *
 * @param hivevars for {@code ${k}} and {@code ${hivevar:k}}
 * @param hiveconf for {@code ${hiveconf:k}}
 */
public record Variables(Map<String, String> hivevars, Map<String, String> hiveconf) {
    public static final Variables NONE = new Variables(Map.of(), Map.of());

    public static final String HIVEVAR = "hivevar:";
    public static final String HIVECONF = "hiveconf:";
    static final String ENVIRONMENT = "env:";
    static final String SYSTEM = "system:";

    public Variables {
        hivevars = Map.copyOf(hivevars);
        hiveconf = Map.copyOf(hiveconf);
    }

    /** The value of a name as it is written between the braces. */
    public Optional<String> find(String name) {
        int colon = name.indexOf(':') + 1;
        String key = name.substring(colon);
        return Optional.ofNullable(
                switch (name.substring(0, colon)) {
                    case HIVEVAR -> hivevars.get(key);
                    case HIVECONF -> hiveconf.get(key);
                    case ENVIRONMENT -> System.getenv(key);
                    case SYSTEM -> key.isEmpty() ? null : System.getProperty(key);
                    default -> hivevars.get(name);
                });
    }

    String require(String name) {
        return find(name)
                .orElseThrow(
                        () -> TenonException.usage("The variable ${" + name + "} is not defined. " + remedy(name)));
    }

    private String remedy(String name) {
        String key = name.substring(name.indexOf(':') + 1);
        if (name.startsWith(ENVIRONMENT)) {
            return "Export " + key + " before starting Tenon.";
        }
        if (name.startsWith(SYSTEM)) {
            return "Give Java the system property " + key + ".";
        }
        if (name.startsWith(HIVECONF)) {
            return "Give --hiveconf " + key + "=VALUE, or SET " + key + "=VALUE first.";
        }
        return hiveconf.containsKey(key)
                ? "For the setting of that name, write ${" + HIVECONF + key + "}."
                : "Give --hivevar " + key + "=VALUE, or SET " + HIVEVAR + key + "=VALUE first.";
    }
}
