package io.mvwatch.checks.clickhouse;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a server. A user or password given here wins over one in the URL.
 *
 * @param wakeTimeout how long to wait for the first answer of a server that may be asleep
 */
public record ConnectionSettings(
        Endpoint endpoint,
        @Nullable String user,
        @Nullable String password,
        Tls tls,
        QueryLimits limits,
        Duration wakeTimeout) {
    /** PEM files; without them the JVM's trust store is used. */
    public record Tls(
            @Nullable Path authority,
            @Nullable Path certificate,
            @Nullable Path key) {
        public static final Tls DEFAULT = new Tls(null, null, null);
    }

    public static ConnectionSettings of(String url, @Nullable String user, @Nullable String password) {
        Endpoint endpoint = Endpoint.parse(url);
        return new ConnectionSettings(
                endpoint, user, password, Tls.DEFAULT, QueryLimits.DEFAULT, defaultWakeTimeout(endpoint));
    }

    /** ClickHouse Cloud lets an idle service sleep, and advises up to two minutes for waking it. */
    public static Duration defaultWakeTimeout(Endpoint endpoint) {
        return endpoint.host().endsWith(".clickhouse.cloud") ? Duration.ofMinutes(2) : Duration.ofSeconds(30);
    }

    public ConnectionSettings withWakeTimeout(Duration timeout) {
        return new ConnectionSettings(endpoint, user, password, tls, limits, timeout);
    }

    /** The same port and credentials on another node. */
    public ConnectionSettings withHost(String host) {
        return new ConnectionSettings(endpoint.withHost(host), user, password, tls, limits, wakeTimeout);
    }

    /** With a client certificate and no password at all, the certificate identifies the user. */
    boolean logsInByCertificate() {
        return tls.certificate() != null && password == null && endpoint.password() == null;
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
