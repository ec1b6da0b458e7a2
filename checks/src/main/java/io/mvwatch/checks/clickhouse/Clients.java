package io.mvwatch.checks.clickhouse;

import com.clickhouse.client.api.Client;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Sets up ClickHouse's Java client. {@link Failures} words its exceptions. */
public final class Clients {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(4);

    private Clients() {}

    /** A builder with the address, credentials, TLS and compression. Its client tries no request again. */
    public static Client.Builder builder(ConnectionSettings settings) {
        Endpoint endpoint = settings.endpoint();
        Client.Builder builder = new Client.Builder()
                .addEndpoint(endpoint.baseUrl())
                .setUsername(settings.effectiveUser())
                // Left empty, the server takes the user's own; it may have no database named "default".
                .setDefaultDatabase("")
                .setClientName("mvwatch")
                .compressServerResponse(endpoint.compression() == Endpoint.Compression.LZ4)
                .setConnectTimeout(CONNECT_TIMEOUT.toMillis())
                // ClickHouse closes idle connections after 10 seconds by default.
                .setKeepAliveTimeout(3, ChronoUnit.SECONDS)
                .setMaxConnections(64)
                // A query that is sent again must get, and so be able to close, the connection that has misled it.
                .setConnectionReuseStrategy(com.clickhouse.client.api.ConnectionReuseStrategy.LIFO)
                .setMaxRetries(0);
        if (endpoint.compression() == Endpoint.Compression.GZIP) {
            builder.httpHeader("Accept-Encoding", "gzip");
        }
        if (settings.logsInByCertificate()) {
            builder.useSSLAuthentication(true);
        } else {
            builder.setPassword(settings.effectivePassword());
        }
        ConnectionSettings.Tls tls = settings.tls();
        Optional.ofNullable(tls.authority()).map(Path::toString).ifPresent(builder::setRootCertificate);
        Optional.ofNullable(tls.certificate()).map(Path::toString).ifPresent(builder::setClientCertificate);
        Optional.ofNullable(tls.key()).map(Path::toString).ifPresent(builder::setClientKey);
        return builder;
    }

    /** Throws {@link QueryFailure} if a certificate cannot be read, or the like */
    public static Client build(ConnectionSettings settings) {
        try {
            return builder(settings).build();
        } catch (RuntimeException refused) {
            throw new QueryFailure(
                    QueryFailure.Kind.OTHER,
                    "Cannot set up the connection to " + settings.endpoint() + ": "
                            + QueryFailure.gist(String.valueOf(refused.getMessage())));
        }
    }
}
