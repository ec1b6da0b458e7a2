package io.mvwatch.checks.clickhouse;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The address of a server's HTTP interface, with any credentials that its URL carried. */
public record Endpoint(
        boolean secure,
        String host,
        int port,
        String path,
        Compression compression,
        @Nullable String user,
        @Nullable String password) {
    /** Of results: ClickHouse's own LZ4 blocks, or HTTP's gzip, which a proxy can also apply. */
    public enum Compression {
        NONE,
        LZ4,
        GZIP
    }

    private static final Pattern URL = Pattern.compile("(?i)(jdbc:(?:clickhouse|ch):)?(?:(https?):)?(//.+)");

    /** Reads {@code jdbc:clickhouse://…} or {@code http(s)://…}. The error never repeats the URL, which may hold a password. */
    public static Endpoint parse(String url) {
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches() || (parts.group(1) == null && parts.group(2) == null)) {
            throw malformed();
        }
        try {
            return of(new URI(parts.group(3)), parts.group(1) != null, "https".equalsIgnoreCase(parts.group(2)));
        } catch (URISyntaxException | IllegalArgumentException malformed) {
            throw malformed();
        }
    }

    private static Endpoint of(URI uri, boolean jdbc, boolean https) {
        // URI has no host for names with an underscore, which container names often have.
        Matcher authority = Pattern.compile("(?:([^:@]*)(?::(.*))?@)?(\\[.+]|[^:@]+)(?::(\\d{1,5}))?")
                .matcher(String.valueOf(uri.getAuthority()));
        if (uri.getAuthority() == null || !authority.matches()) {
            throw malformed();
        }
        Map<String, String> options = new HashMap<>();
        for (String option : Objects.requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
            String[] pair = option.split("=", 2);
            options.put(pair[0], pair.length == 2 ? URLDecoder.decode(pair[1], StandardCharsets.UTF_8) : "");
        }
        boolean secure = https || isOn(options.get("ssl"));
        int port = authority.group(4) != null ? Integer.parseInt(authority.group(4)) : secure ? 8443 : 8123;
        if (port < 1 || port > 65_535) {
            throw malformed();
        }
        // The path of a JDBC URL is a database, which an audit has no use for.
        return new Endpoint(
                secure,
                authority.group(3),
                port,
                jdbc ? "" : uri.getRawPath(),
                compression(options.get("compress")),
                options.getOrDefault("user", authority.group(1)),
                options.getOrDefault("password", authority.group(2)));
    }

    Endpoint withHost(String other) {
        return new Endpoint(secure, other, port, path, compression, user, password);
    }

    String baseUrl() {
        return (secure ? "https://" : "http://") + this + path;
    }

    /** Host and port. */
    @Override
    public String toString() {
        return host + ":" + port;
    }

    private static Compression compression(@Nullable String option) {
        if ("gzip".equalsIgnoreCase(option)) {
            return Compression.GZIP;
        }
        return isOn(option) ? Compression.LZ4 : Compression.NONE;
    }

    private static boolean isOn(@Nullable String flag) {
        return "1".equals(flag) || "true".equalsIgnoreCase(flag);
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException(
                "The URL is not valid: write it as http://host:8123, https://host:8443 or jdbc:clickhouse://host:8123.");
    }
}
