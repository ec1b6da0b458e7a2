package io.mvwatch.checks.clickhouse;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import io.mvwatch.checks.clickhouse.QueryFailure.Kind;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A read-only, thread-safe connection to one server. Every failure is a {@link QueryFailure}. */
public final class Connection implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(4);
    private static final Duration GRACE = Duration.ofSeconds(3);
    private static final Pattern READS = Pattern.compile("(?is)[\\s(]*(SELECT|WITH|DESCRIBE|SHOW|EXISTS|EXPLAIN)\\b.*");
    private static final int OLDEST_YEAR = 24;
    private static final int OLDEST_MONTH = 8;
    private static final int ERROR_TAIL_BYTES = 16_384;

    private record ServerInfo(String version, String zone) {}

    private final ConnectionSettings settings;
    private final Client client;
    private final ServerInfo serverInfo;
    private final Map<String, String> querySettingsSent;
    private final AtomicLong rowsRead = new AtomicLong();

    private Connection(ConnectionSettings settings, Client client) {
        this.settings = settings;
        this.client = client;
        serverInfo = readServerInfo();
        QuerySettingsPolicy policy = new QuerySettingsPolicy(settings.limits());
        querySettingsSent =
                policy.toSend(rows(policy.query(), QuerySettingsPolicy.Current.class, Map.of(), CONNECT_TIMEOUT));
    }

    /** Connects, and checks that the server is one that can be audited. */
    public static Connection open(ConnectionSettings settings) {
        Client client = client(settings);
        try {
            return new Connection(settings, client);
        } catch (QueryFailure failure) {
            client.close();
            throw failure;
        }
    }

    public Endpoint endpoint() {
        return settings.endpoint();
    }

    public String user() {
        return settings.effectiveUser();
    }

    public String version() {
        return serverInfo.version();
    }

    public ZoneId zone() {
        return ZoneId.of(serverInfo.zone());
    }

    /** How many rows the server said it read for this connection's queries. */
    public long rowsRead() {
        return rowsRead.get();
    }

    /** The whole result, as {@link Records}. */
    public <T> List<T> rows(String sql, Class<T> type) {
        return rows(sql, type, querySettingsSent, timeout());
    }

    /** The result in Native format. The caller closes the stream. */
    public InputStream stream(String sql) {
        QueryResponse response = send(sql, ClickHouseFormat.Native, querySettingsSent, timeout());
        return new FilterInputStream(response.getInputStream()) {
            @Override
            public void close() {
                release(response);
            }
        };
    }

    /** Ends running queries too: ClickHouse cancels a read-only query whose client has gone. */
    @Override
    public void close() {
        client.close();
    }

    private Duration timeout() {
        return settings.limits().time().plus(GRACE);
    }

    private ServerInfo readServerInfo() {
        ServerInfo answer;
        try {
            answer = rows(
                            "SELECT version() AS version, timezone() AS zone",
                            ServerInfo.class,
                            Map.of(),
                            CONNECT_TIMEOUT)
                    .get(0);
        } catch (QueryFailure failure) {
            if (failure.kind() == Kind.TIMEOUT || failure.kind() == Kind.CUT) {
                throw new QueryFailure(
                        Kind.UNREACHABLE,
                        "No ClickHouse answers over HTTP at " + endpoint()
                                + ": check the host, and that the port is the HTTP one (8123, or 8443 with TLS) and not the native one.");
            }
            throw failure;
        }
        Matcher version = Pattern.compile("(\\d+)\\.(\\d+)").matcher(answer.version());
        if (!version.lookingAt()
                || Integer.parseInt(version.group(1)) * 100 + Integer.parseInt(version.group(2))
                        < OLDEST_YEAR * 100 + OLDEST_MONTH) {
            throw new QueryFailure(
                    Kind.OTHER,
                    "ClickHouse " + answer.version() + " at " + endpoint() + " is too old to audit: upgrade it to "
                            + OLDEST_YEAR + "." + OLDEST_MONTH + " or later.");
        }
        return answer;
    }

    private <T> List<T> rows(String sql, Class<T> type, Map<String, String> querySettings, Duration time) {
        QueryResponse response = send(sql, ClickHouseFormat.JSON, querySettings, time);
        byte[] body = new byte[0];
        try {
            body = response.getInputStream().readAllBytes();
            return Records.read(body, type);
        } catch (IOException | RuntimeException broken) {
            // An error after the first bytes arrives at the end of a response that began well.
            int tail = Math.min(body.length, ERROR_TAIL_BYTES);
            throw QueryFailure.reportedIn(new String(body, body.length - tail, tail, StandardCharsets.UTF_8))
                    .orElseGet(() -> Failures.of(broken, settings));
        } finally {
            release(response);
        }
    }

    private QueryResponse send(String sql, ClickHouseFormat format, Map<String, String> querySettings, Duration time) {
        if (!READS.matcher(sql).matches()) {
            throw new IllegalArgumentException("mvwatch sends only queries that read");
        }
        QuerySettings query = new QuerySettings().setFormat(format);
        query.setNetworkTimeout(time.toMillis(), ChronoUnit.MILLIS);
        querySettings.forEach(query::serverSetting);
        try {
            QueryResponse response = client.query(sql, query).get();
            rowsRead.addAndGet(Math.max(0, response.getReadRows()));
            return response;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new QueryFailure(Kind.CUT, "the query was cancelled");
        } catch (ExecutionException | RuntimeException failed) {
            throw Failures.of(failed, settings);
        }
    }

    private void release(QueryResponse response) {
        try {
            response.close();
        } catch (Exception failed) {
            throw Failures.of(failed, settings);
        }
    }

    private static Client client(ConnectionSettings settings) {
        try {
            Client.Builder builder = new Client.Builder()
                    .addEndpoint(settings.endpoint().baseUrl())
                    .setUsername(settings.effectiveUser())
                    .setPassword(settings.effectivePassword())
                    .setClientName("mvwatch")
                    .compressServerResponse(settings.endpoint().compress())
                    .setConnectTimeout(CONNECT_TIMEOUT.toMillis())
                    // ClickHouse closes idle connections after 10 seconds by default.
                    .setKeepAliveTimeout(3, ChronoUnit.SECONDS)
                    .setMaxConnections(64)
                    .setMaxRetries(0);
            ConnectionSettings.Tls tls = settings.tls();
            Optional.ofNullable(tls.authority()).map(Path::toString).ifPresent(builder::setRootCertificate);
            Optional.ofNullable(tls.certificate()).map(Path::toString).ifPresent(builder::setClientCertificate);
            Optional.ofNullable(tls.key()).map(Path::toString).ifPresent(builder::setClientKey);
            return builder.build();
        } catch (RuntimeException refused) {
            throw new QueryFailure(
                    Kind.OTHER,
                    "Cannot set up the connection to " + settings.endpoint() + ": "
                            + QueryFailure.gist(String.valueOf(refused.getMessage())));
        }
    }
}
