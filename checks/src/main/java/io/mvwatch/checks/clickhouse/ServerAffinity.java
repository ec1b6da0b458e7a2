package io.mvwatch.checks.clickhouse;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.clickhouse.QueryFailure.Kind;
import io.mvwatch.checks.clickhouse.Transport.Request;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a connection's queries on one server, although a load balancer chooses where each goes. A query that reaches
 * another server is sent again. Every reply names its server in a header, but servers may share that name; so once a URL
 * is known to lead to several, each query also makes any other server throw before it reads a row.
 */
final class ServerAffinity {
    /** ClickHouse Cloud can route by this header, and any balancer can hash it. */
    static final String REPLICA_TAG = "X-ClickHouse-Replica-Tag";

    private static final String MISROUTED = "mvwatch meant this query for another server";
    private static final Pattern SELECTS = Pattern.compile("(?is)[\\s(]*(SELECT|WITH)\\b.*");
    private static final int ATTEMPTS_PER_SERVER = 40;
    private static final int ERRORS_PER_SERVER = 5;
    private static final int LONGEST_JITTER_MILLIS = 8;

    /** Another server raises these before it comes to the guard, and so does a balancer whose choice is down. */
    private static final Set<Kind> OF_ANY_SERVER = Set.of(Kind.UNKNOWN_TABLE, Kind.INVALID_QUERY, Kind.UNAVAILABLE);

    private final Endpoint endpoint;
    private final AtomicReference<@Nullable String> displayName = new AtomicReference<>();
    private final AtomicReference<String> tag = new AtomicReference<>(newTag());
    private volatile @Nullable ServerIdentity server;
    private volatile int servers = 1;
    private volatile boolean metOthers;

    ServerAffinity(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    static String newTag() {
        return "mvwatch-" + UUID.randomUUID();
    }

    void keepTo(ServerIdentity chosen) {
        server = chosen;
    }

    /** The URL leads to at least this many servers. */
    synchronized void expect(int count) {
        servers = Math.max(servers, count);
    }

    boolean hasMetOthers() {
        return metOthers;
    }

    boolean isBalanced() {
        return servers > 1;
    }

    /** The first answer of the right server. */
    <T> T reach(Request request, Function<Request, T> send) {
        int errors = 0;
        for (int attempt = 0; attempt < ATTEMPTS_PER_SERVER * servers; attempt++) {
            String used = requireNonNull(tag.get());
            // A balancer of TCP connections chooses again only for a new one. Every other attempt keeps its own open.
            Map<String, String> headers =
                    attempt % 2 == 0 ? Map.of(REPLICA_TAG, used) : Map.of(REPLICA_TAG, used, "Connection", "close");
            try {
                return send.apply(new Request(
                        guarded(request.sql()), request.settings(), request.timeout(), headers, this::requireSame));
            } catch (QueryFailure failure) {
                if (failure.getMessage().startsWith(MISROUTED)) {
                    metOthers = true;
                    expect(2);
                    tag.compareAndSet(used, newTag());
                } else if (!isBalanced()
                        || !OF_ANY_SERVER.contains(failure.kind())
                        || ++errors >= ERRORS_PER_SERVER * servers) {
                    throw failure;
                }
            }
            // Two threads that take turns at a round-robin balancer could miss for ever.
            Transport.sleep(Duration.ofMillis(
                    ThreadLocalRandom.current().nextInt(Math.min(attempt, LONGEST_JITTER_MILLIS) + 1)));
        }
        throw new QueryFailure(Kind.UNREACHABLE, endpoint + " no longer leads to the same server.");
    }

    /** The guard is a scalar subquery, so that it runs once and is not passed on to the shards of a Distributed table. */
    private String guarded(String sql) {
        ServerIdentity wanted = server;
        return wanted == null || !isBalanced() || !SELECTS.matcher(sql).matches()
                ? sql
                : "SELECT * FROM (%s) WHERE (SELECT throwIf(NOT (%s), '%s')) = 0"
                        .formatted(sql, wanted.condition(), MISROUTED);
    }

    private void requireSame(String answered) {
        displayName.compareAndSet(null, answered);
        if (!answered.equals(displayName.get())) {
            throw new QueryFailure(Kind.OTHER, MISROUTED);
        }
    }
}
