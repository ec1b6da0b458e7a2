package io.mvwatch.checks.check.refresh;

import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * A row of {@code system.view_refreshes}, the same for every version of ClickHouse. Times are seconds since 1970, and 0 where there is none.
 *
 * @param succeededAt when the last successful refresh started
 * @param attemptedAt when the running refresh started, or else when the last one ended
 * @param failedAttempts at the current refresh
 */
record RefreshRow(
        String database,
        String view,
        String status,
        long succeededAt,
        long successMillis,
        long attemptedAt,
        long nextAt,
        String error,
        long failedAttempts,
        long writtenRows) {
    private static final String CANCELLED = "cancelled";

    /** Before 24.10 the table had other columns, dated a success by its end, and never cleared an exception. */
    static String query(Set<String> columns, String filter) {
        boolean old = columns.contains("last_refresh_result");
        return """
                SELECT database, view, status,
                    greatest(toInt64(ifNull(last_success_time, toDateTime(0))) - %s, 0) AS succeeded_at,
                    %s AS success_millis,
                    %s AS attempted_at,
                    toUnixTimestamp(ifNull(next_refresh_time, toDateTime(0))) AS next_at,
                    %s AS error,
                    %s AS failed_attempts,
                    ifNull(written_rows, 0) AS written_rows
                FROM system.view_refreshes WHERE %s""".formatted(
                old ? "intDiv(success_millis, 1000)" : "0",
                old ? "if(last_refresh_result = 'Finished', duration_ms, 0)" : "ifNull(last_success_duration_ms, 0)",
                (old ? "if(status = 'Running', toUnixTimestamp(now()) - toInt64(elapsed), %s)" : "%s")
                        .formatted("toInt64(ifNull(last_refresh_time, toDateTime(0)))"),
                (old
                                ? "multiIf(last_refresh_result IN ('Exception', 'Error'), %s, last_refresh_result LIKE 'Cancel%%', '"
                                        + CANCELLED + "', '')"
                                : "%s")
                        .formatted("leftUTF8(exception, 4000)"),
                columns.contains("retry") ? "retry" : "0",
                filter);
    }

    TableName name() {
        return new TableName(database, view);
    }

    /** The refresh that the target still holds, if the last attempt succeeded and none is running. */
    Optional<RefreshStatus.Run> lastRun() {
        Instant start = Instant.ofEpochSecond(succeededAt);
        return Optional.of(new RefreshStatus.Run(
                        start, start.plusMillis(successMillis).plusSeconds(1), writtenRows))
                .filter(unused -> succeededAt > 0 && error.isEmpty() && !isRunning());
    }

    boolean failed() {
        return !error.isEmpty() && !error.equalsIgnoreCase(CANCELLED);
    }

    boolean isRunning() {
        return status.startsWith("Running");
    }

    boolean isWaiting() {
        return status.endsWith("Dependencies");
    }

    boolean isStopped() {
        return status.equals("Disabled");
    }
}
