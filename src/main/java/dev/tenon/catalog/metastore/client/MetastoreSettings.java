package dev.tenon.catalog.metastore.client;

import dev.tenon.common.TenonException;
import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Hive's settings for reaching a metastore: those of a script or of Hadoop, and below them those of {@code hive-site.xml}. */
public record MetastoreSettings(Configuration given, Configuration site) {
    public static final String URIS = "hive.metastore.uris";

    private static final String SITE_FILE = "hive-site.xml";
    private static final int USUAL_PORT = 9083;
    private static final Pattern OWN_NAMES = Pattern.compile(
            "(hive\\.)?metastore\\.(thrift\\.|uri|sasl|kerberos|token|client\\.(socket|connect|transport)|connect|failure|execute|use\\.SSL|catalog|service).*"
                    + "|hive\\.(support\\.concurrency|acid\\.lockless\\.reads\\.enabled|txn\\.(manager|timeout|xlock\\.write|ext\\.locking\\.enabled)|lock\\.(numretries|sleep\\.between\\.retries))");

    /** Whether a setting is one of those that are looked up here. */
    public static boolean includes(String name) {
        return OWN_NAMES.matcher(name).matches();
    }

    /** The file that Hive itself would take. It is empty if there is none. */
    public static Configuration readSite() {
        Optional<URL> file = Stream.concat(
                        Stream.ofNullable(System.getenv("HIVE_CONF_DIR")),
                        Stream.ofNullable(System.getenv("HIVE_HOME")).map(home -> home + "/conf"))
                .map(folder -> new File(folder, SITE_FILE))
                .filter(File::exists)
                .findFirst()
                .map(MetastoreSettings::urlOf);
        Configuration site = new Configuration(false);
        file.or(() -> Optional.ofNullable(site.getResource(SITE_FILE))).ifPresent(url -> {
            site.addResource(url);
            try {
                site.size();
            } catch (RuntimeException malformed) {
                throw TenonException.usage("Cannot read " + url + ": " + TenonException.firstLine(malformed)
                        + ". Mend it, or set HIVE_CONF_DIR to another folder.");
            }
        });
        return site;
    }

    private static URL urlOf(File file) {
        try {
            return file.toURI().toURL();
        } catch (MalformedURLException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** Since Hive 3, the metastore's settings also go by names without {@code hive.}. */
    public Optional<String> text(String name) {
        String standalone =
                name.equals(URIS) ? "metastore.thrift.uris" : name.replaceFirst("^hive\\.(?=metastore)", "");
        return Stream.of(given, site)
                .flatMap(source -> Stream.of(standalone, name).map(source::getTrimmed))
                .filter(value -> value != null && !value.isEmpty())
                .findFirst();
    }

    public boolean flag(String name, boolean otherwise) {
        return text(name).map(Boolean::parseBoolean).orElse(otherwise);
    }

    public int number(String name, int otherwise) {
        String text = text(name).orElse(String.valueOf(otherwise));
        if (!text.matches("\\d{1,9}")) {
            throw TenonException.usage(name + " cannot be '" + text + "'. Give a whole number.");
        }
        return Integer.parseInt(text);
    }

    /** A bare number is in seconds. */
    public Duration time(String name, int seconds) {
        String text = text(name).orElse(seconds + "s");
        try {
            // Hive also takes the longer names of Hadoop's units.
            String brief = text.toLowerCase(Locale.ROOT).replaceFirst("\\s*(ms|s|m|h|d)(ec|in|our|ay)\\w*$", "$1");
            return Duration.ofMillis(
                    new Configuration(false).getTimeDuration(name, brief, TimeUnit.SECONDS, TimeUnit.MILLISECONDS));
        } catch (NumberFormatException malformed) {
            throw TenonException.usage(name + " cannot be '" + text + "'. Give a time such as 600s.");
        }
    }

    /** In the order in which to try them. */
    List<URI> addresses() {
        refuseOtherThan("hive.metastore.use.SSL", "false");
        refuseOtherThan("hive.metastore.client.transport.mode", "binary");
        refuseOtherThan("hive.metastore.service.discovery.mode", "");
        refuseOtherThan("hive.metastore.catalog.default", "hive");
        String all = text(URIS)
                .orElseThrow(() -> TenonException.usage("No metastore is named. Set HIVE_CONF_DIR to the folder of "
                        + SITE_FILE + ", or give --hiveconf " + URIS + "=thrift://HOST:" + USUAL_PORT + "."));
        List<URI> addresses = Stream.of(all.split("[\\s,]+"))
                .map(MetastoreSettings::address)
                .collect(Collectors.toCollection(ArrayList::new));
        if (!text("hive.metastore.uri.selection").orElse("").equalsIgnoreCase("sequential")) {
            Collections.shuffle(addresses);
        }
        return addresses;
    }

    private void refuseOtherThan(String name, String supported) {
        String value = text(name).orElse(supported);
        if (!value.equalsIgnoreCase(supported)) {
            throw TenonException.usage(
                    name + "=" + value + " is not supported. Tenon speaks plain Thrift or SASL to the"
                            + " catalog hive, at the hosts in " + URIS + ".");
        }
    }

    private static URI address(String text) {
        try {
            URI uri = new URI(text).parseServerAuthority();
            if ("thrift".equals(uri.getScheme()) && uri.getHost() != null && uri.getPort() <= Character.MAX_VALUE) {
                return URI.create("thrift://" + uri.getHost() + ":" + (uri.getPort() < 0 ? USUAL_PORT : uri.getPort()));
            }
        } catch (URISyntaxException malformed) {
            // It gets the same advice.
        }
        throw TenonException.usage(
                URIS + " cannot hold '" + text + "'. Give thrift://HOST:PORT, or several with commas between them.");
    }
}
