package io.mvwatch.checks.clickhouse;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How to reach a server. A user or password given here wins over one in the URL. */
public record ConnectionSettings(
        Endpoint endpoint, @Nullable String user, @Nullable String password, Tls tls, QueryLimits limits) {
    /** PEM files; without them the JVM's trust store is used. */
    public record Tls(
            @Nullable Path authority,
            @Nullable Path certificate,
            @Nullable Path key) {
        public static final Tls DEFAULT = new Tls(null, null, null);
    }

    public static ConnectionSettings of(String url, @Nullable String user, @Nullable String password) {
        return new ConnectionSettings(Endpoint.parse(url), user, password, Tls.DEFAULT, QueryLimits.DEFAULT);
    }

    public ConnectionSettings withLimits(QueryLimits newLimits) {
        return new ConnectionSettings(endpoint, user, password, tls, newLimits);
    }

    /** The same port and credentials on another node. */
    public ConnectionSettings withHost(String host) {
        return new ConnectionSettings(
                new Endpoint(
                        endpoint.secure(),
                        host,
                        endpoint.port(),
                        endpoint.path(),
                        endpoint.compress(),
                        endpoint.user(),
                        endpoint.password()),
                user,
                password,
                tls,
                limits);
    }

    public String effectiveUser() {
        return user != null ? user : Objects.requireNonNullElse(endpoint.user(), "default");
    }

    String effectivePassword() {
        return password != null ? password : Objects.requireNonNullElse(endpoint.password(), "");
    }

    @Override
    public String toString() {
        return effectiveUser() + " at " + endpoint;
    }
}
