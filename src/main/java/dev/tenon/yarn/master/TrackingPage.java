package dev.tenon.yarn.master;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tenon.common.Settings;
import dev.tenon.report.html.Entry;
import dev.tenon.report.html.HtmlReport;
import dev.tenon.yarn.launch.Deployment;
import dev.tenon.yarn.launch.ThisContainer;
import dev.tenon.yarn.launch.Threads;
import dev.tenon.yarn.network.Ports;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.server.security.ApplicationACLsManager;
import org.apache.hadoop.yarn.webapp.util.WebAppUtils;
import org.jspecify.annotations.Nullable;

/**
 * Serves the report of the current statement. Like MapReduce's master, it answers only YARN's proxy, which has
 * authenticated the viewer and names them in a cookie, and sends everybody else there.
 */
final class TrackingPage {
    private static final Pattern VIEWER_COOKIE = Pattern.compile("(?:^|;\\s*)proxy-user=([^;]+)");
    private static final int THREADS = 2;

    private final Configuration hadoop;
    private final Supplier<List<Entry>> entries;
    private final HttpServer server;

    /** Null until the first job comes, and until then there is nothing to show. */
    private volatile @Nullable Deployment deployment;

    /** {@code entries} is called on the server's threads. */
    TrackingPage(Configuration hadoop, Supplier<List<Entry>> entries) throws IOException {
        this.hadoop = hadoop;
        this.entries = entries;
        server = HttpServer.create();
        Ports.forPage(hadoop).bind(address -> server.bind(address, 0));
        server.createContext("/", this::answer);
        server.setExecutor(Executors.newFixedThreadPool(THREADS, work -> Threads.deep("page", work)));
        server.start();
    }

    String url() {
        return "http://" + ThisContainer.host() + ":" + server.getAddress().getPort() + "/";
    }

    /** Takes the owner, and who else may see the application. */
    void admitViewersOf(Deployment application) {
        deployment = application;
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            List<String> proxies = WebAppUtils.getProxyHostsAndPortsForAmFilter(hadoop);
            Deployment known = deployment;
            if (proxies.stream()
                    .noneMatch(proxy -> isAt(proxy, exchange.getRemoteAddress().getAddress()))) {
                exchange.getResponseHeaders()
                        .set(
                                "Location",
                                WebAppUtils.getHttpSchemePrefix(hadoop) + proxies.get(0) + "/proxy/"
                                        + ThisContainer.application() + "/");
                send(
                        exchange,
                        HttpURLConnection.HTTP_MOVED_TEMP,
                        "text/plain",
                        "This page is served through YARN's proxy.");
            } else if (!exchange.getRequestMethod().equals("GET")) {
                exchange.getResponseHeaders().set("Allow", "GET");
                send(exchange, HttpURLConnection.HTTP_BAD_METHOD, "text/plain", "This page can only be read.");
            } else if (known != null && !mayView(viewer(exchange), known)) {
                send(
                        exchange,
                        HttpURLConnection.HTTP_FORBIDDEN,
                        "text/plain",
                        "You may not see this application. Its owner can name you in " + Settings.VIEW_ACL.name()
                                + ".");
            } else {
                send(
                        exchange,
                        HttpURLConnection.HTTP_OK,
                        "text/html",
                        HtmlReport.of(known == null ? List.of() : entries.get(), true));
            }
        }
    }

    private static boolean isAt(String hostAndPort, InetAddress address) {
        try {
            return List.of(InetAddress.getAllByName(hostAndPort.replaceFirst(":\\d+$", "")))
                    .contains(address);
        } catch (UnknownHostException unknown) {
            return false;
        }
    }

    private static Optional<String> viewer(HttpExchange exchange) {
        return Optional.ofNullable(exchange.getRequestHeaders().getFirst("Cookie"))
                .map(VIEWER_COOKIE::matcher)
                .filter(Matcher::find)
                .map(cookie -> URLDecoder.decode(cookie.group(1), UTF_8));
    }

    /** By YARN's own rule, so whoever may read the application's logs may read its page. */
    private boolean mayView(Optional<String> viewer, Deployment application) {
        ApplicationACLsManager lists = new ApplicationACLsManager(hadoop);
        lists.addApplication(ThisContainer.application(), application.access());
        return viewer.map(UserGroupInformation::createRemoteUser)
                .map(user -> lists.checkAccess(
                        user, ApplicationAccessType.VIEW_APP, application.user(), ThisContainer.application()))
                .orElse(!lists.areACLsEnabled());
    }

    private static void send(HttpExchange exchange, int status, String type, String text) throws IOException {
        byte[] body = text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
        exchange.getResponseHeaders().set("Cache-Control", "no-store");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}
