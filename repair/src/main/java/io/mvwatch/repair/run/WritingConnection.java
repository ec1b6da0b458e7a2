package io.mvwatch.repair.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import io.mvwatch.checks.clickhouse.Clients;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.clickhouse.Failures;
import io.mvwatch.checks.clickhouse.QueryFailure;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** Sends statements that write. It sends none twice: one whose answer was lost may still be running. */
final class WritingConnection implements AutoCloseable {
    private static final Duration LONGEST_STATEMENT = Duration.ofHours(6);

    private final ConnectionSettings settings;
    private final Map<String, String> pinned;
    private final Client client;

    /** {@code pinned} are the settings that undo what the user's profile would change in results. */
    WritingConnection(ConnectionSettings settings, Map<String, String> pinned) {
        this.settings = settings;
        this.pinned = pinned;
        client = Clients.build(settings);
    }

    /** @throws QueryFailure unless the statement is known to have succeeded */
    @SuppressWarnings("try") // An interruption while closing is caught like any other.
    void execute(String sql) {
        QuerySettings query = new QuerySettings().setFormat(ClickHouseFormat.TabSeparated);
        query.setNetworkTimeout(LONGEST_STATEMENT.toMillis(), ChronoUnit.MILLIS);
        pinned.forEach(query::serverSetting);
        query.serverSetting("wait_end_of_query", "1");
        String answer;
        try (QueryResponse response = client.query(sql, query).get()) {
            answer = new String(response.getInputStream().readAllBytes(), UTF_8);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new QueryFailure(QueryFailure.Kind.CUT, "the repair was interrupted");
        } catch (Exception failed) {
            throw Failures.of(failed, settings);
        }
        QueryFailure.reportedIn(answer).ifPresent(failure -> {
            throw failure;
        });
    }

    @Override
    public void close() {
        client.close();
    }
}
