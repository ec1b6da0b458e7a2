package io.mvwatch.checks.clickhouse;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import io.mvwatch.checks.clickhouse.QueryFailure.Kind;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Sends queries that read over HTTP, and tries again where a failure may pass. */
final class Transport implements AutoCloseable {
    private static final Pattern READS = Pattern.compile("(?is)[\\s(]*(SELECT|WITH|DESCRIBE|SHOW|EXPLAIN|EXISTS)\\b.*");
    private static final List<Duration> PAUSES = List.of(Duration.ofMillis(20), Duration.ofMillis(300));
    private static final Duration PAUSE_WHILE_WAKING = Duration.ofMillis(500);
    /** Some proxies end a silent connection without a 504. */
    private static final Duration LONG_SILENCE = Duration.ofSeconds(25);

    /**
     * @param settings ClickHouse's settings
     * @param answeredBy is given the display name of the server, if the reply has one, and may throw to refuse the reply
     */
    record Request(
            String sql,
            Map<String, String> settings,
            Duration timeout,
            Map<String, String> headers,
            Consumer<String> answeredBy) {
        Request(String sql, Map<String, String> settings, Duration timeout) {
            this(sql, settings, timeout, Map.of(), name -> {});
        }
    }

    private final ConnectionSettings settings;
    private final Client client;
    private final AtomicLong rowsRead = new AtomicLong();
    private volatile boolean closed;

    Transport(ConnectionSettings settings) {
        this.settings = settings;
        client = Clients.build(settings);
    }

    long rowsRead() {
        return rowsRead.get();
    }

    /** One attempt at a whole result in the JSON format. */
    Records.Result json(Request request) {
        try (ResultStream body = send(request, ClickHouseFormat.JSON)) {
            return Records.parse(body.readAllBytes());
        } catch (IOException broken) {
            throw Failures.incomplete(settings.endpoint(), "the reply is not a whole result");
        }
    }

    /** One attempt. The caller closes the stream. */
    ResultStream send(Request request, ClickHouseFormat format) {
        if (!READS.matcher(request.sql()).matches()) {
            throw new IllegalArgumentException("mvwatch sends only queries that read");
        }
        QuerySettings query = new QuerySettings().setFormat(format);
        query.setNetworkTimeout(request.timeout().toMillis(), ChronoUnit.MILLIS);
        request.settings().forEach(query::serverSetting);
        query.httpHeaders(request.headers());
        Instant sent = Instant.now();
        QueryResponse response;
        try {
            response = client.query(request.sql(), query).get();
        } catch (InterruptedException interrupted) {
            throw cancelled();
        } catch (ExecutionException | RuntimeException failed) {
            QueryFailure failure = Failures.of(failed, settings);
            throw failure.kind() == Kind.CUT && Instant.now().isAfter(sent.plus(LONG_SILENCE))
                    ? new QueryFailure(Kind.TIMEOUT, settings.endpoint() + " hung up before the query had ended")
                    : failure;
        }
        rowsRead.addAndGet(Math.max(0, response.getReadRows()));
        try {
            Optional.ofNullable(response.getServerDisplayName()).ifPresent(request.answeredBy());
        } catch (QueryFailure refused) {
            release(response);
            throw refused;
        }
        return new ResultStream(
                response.getInputStream(), () -> release(response), broken -> Failures.of(broken, settings));
    }

    /** Reads change nothing, so it is always safe to send one again. */
    <T> T retrying(Supplier<T> attempt) {
        for (Duration pause : PAUSES) {
            try {
                return attempt.get();
            } catch (QueryFailure failure) {
                if (!failure.mayPass() || closed) {
                    throw failure;
                }
                sleep(pause);
            }
        }
        return attempt.get();
    }

    /** The same for the first query in a long while, which a sleeping service holds, or turns away, until it is awake. */
    <T> T waking(Supplier<T> attempt) {
        Instant deadline = Instant.now().plus(settings.wakeTimeout());
        while (true) {
            try {
                return retrying(attempt);
            } catch (QueryFailure failure) {
                boolean asleep = failure.kind() == Kind.UNAVAILABLE || failure.kind() == Kind.TIMEOUT;
                if (asleep && !closed && Instant.now().plus(PAUSE_WHILE_WAKING).isBefore(deadline)) {
                    sleep(PAUSE_WHILE_WAKING);
                } else {
                    throw asleep || failure.kind() == Kind.CUT ? Failures.noAnswer(failure, settings) : failure;
                }
            }
        }
    }

    /** Ends running queries too: ClickHouse cancels a read-only query whose client has gone. */
    @Override
    public void close() {
        closed = true;
        client.close();
    }

    static void sleep(Duration pause) {
        try {
            Thread.sleep(pause.toMillis());
        } catch (InterruptedException interrupted) {
            throw cancelled();
        }
    }

    private static QueryFailure cancelled() {
        Thread.currentThread().interrupt();
        return new QueryFailure(Kind.CUT, "the query was cancelled");
    }

    @SuppressWarnings("EmptyCatch")
    private static void release(QueryResponse response) {
        try {
            response.close();
        } catch (Exception ignored) {
            // A reader that wanted the rest has already been told that it is broken.
        }
    }
}
