package dev.tenon.function.text;

import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Rowwise;
import dev.tenon.vector.Type;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes URLs apart. As in Hive, that is left to Java's {@link URL}, which only parses: nothing is looked up or opened. */
public final class UrlFunctions {
    private static final String PARAMETER = "QUERY:";

    public static final List<Definition> DEFINITIONS = List.of(Definition.of(
            "parse_url",
            "parse_url(url, part[, k]): the 'PROTOCOL', 'USERINFO', 'HOST', 'AUTHORITY', 'PATH', 'QUERY', 'FILE' or 'REF', or the query's parameter k",
            Traits.STRICT,
            given -> given.expect(2, 3).returning(Type.STRING, given.each(given::text)),
            Rowwise.perCall(call -> Rowwise.text((operands, row) -> {
                URL url = parse(operands.text(0, row));
                String name = operands.text(1, row);
                if (call.arguments().size() == 2) {
                    return part(url, name);
                }
                return name.equals("QUERY") ? parameter(url, operands.text(2, row)) : null;
            }))));

    private UrlFunctions() {}

    /** The parts of a URL by the names that {@code parse_url_tuple} takes. */
    public static Function<String, @Nullable String> parts(String text) {
        URL url = parse(text);
        return name ->
                name.startsWith(PARAMETER) ? parameter(url, name.substring(PARAMETER.length())) : part(url, name);
    }

    private static @Nullable URL parse(String text) {
        try {
            return new URL(text);
        } catch (MalformedURLException malformed) {
            return null;
        }
    }

    private static @Nullable String part(@Nullable URL url, String name) {
        if (url == null) {
            return null;
        }
        return switch (name) {
            case "PROTOCOL" -> url.getProtocol();
            case "USERINFO" -> url.getUserInfo();
            case "HOST" -> url.getHost();
            case "AUTHORITY" -> url.getAuthority();
            case "PATH" -> url.getPath();
            case "QUERY" -> url.getQuery();
            case "FILE" -> url.getFile();
            case "REF" -> url.getRef();
            default -> null;
        };
    }

    private static @Nullable String parameter(@Nullable URL url, String key) {
        String query = part(url, "QUERY");
        int start = query == null ? -1 : ("&" + query).indexOf("&" + key + "=");
        if (query == null || start < 0) {
            return null;
        }
        int end = query.indexOf('&', start + key.length());
        return query.substring(start + key.length() + 1, end < 0 ? query.length() : end);
    }
}
