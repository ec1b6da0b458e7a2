package io.mvwatch.checks.clickhouse;

import io.mvwatch.checks.clickhouse.Transport.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Asks which server a URL leads to. Each question takes a new connection, so that a load balancer chooses anew. */
public final class ServerProbe implements AutoCloseable {
    /** The shortest idle time after which ClickHouse Cloud lets a service sleep. */
    private static final Duration MAY_SLEEP_AFTER = Duration.ofMinutes(5);

    private final ConnectionSettings settings;
    private final Map<String, String> querySettings;
    private final Transport transport;
    private Instant answeredAt = Instant.now();

    ServerProbe(ConnectionSettings settings, Map<String, String> querySettings) {
        this.settings = settings;
        this.querySettings = querySettings;
        transport = new Transport(settings);
    }

    /** After a long pause it waits for a service that is waking up. */
    public synchronized ServerIdentity next() {
        boolean mayBeAsleep = answeredAt.plus(MAY_SLEEP_AFTER).isBefore(Instant.now());
        Request request = new Request(
                "SELECT " + ServerIdentity.COLUMNS,
                querySettings,
                mayBeAsleep
                        ? settings.wakeTimeout()
                        : Collections.min(List.of(
                                settings.wakeTimeout(), settings.limits().time())),
                Map.of(ServerAffinity.REPLICA_TAG, ServerAffinity.newTag(), "Connection", "close"),
                name -> {});
        Supplier<Records.Result> ask = () -> transport.json(request);
        List<ServerIdentity> answer =
                Records.of(mayBeAsleep ? transport.waking(ask) : transport.retrying(ask), ServerIdentity.class, false);
        answeredAt = Instant.now();
        return answer.stream()
                .findFirst()
                .orElseThrow(() -> Failures.incomplete(settings.endpoint(), "the server gave no name"));
    }

    @Override
    public void close() {
        transport.close();
    }
}
