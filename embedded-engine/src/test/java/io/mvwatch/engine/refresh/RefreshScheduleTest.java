package io.mvwatch.engine.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.time.Instant;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SandboxExtension.class)
class RefreshScheduleTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "EVERY 7 HOUR",
                "EVERY 5 DAY",
                "EVERY 1 WEEK OFFSET 1 HOUR",
                "EVERY 1 DAY OFFSET 23 HOUR 59 MINUTE",
                "EVERY 5 MONTH OFFSET 1 MONTH 1 DAY",
                "EVERY 1 YEAR",
                "AFTER 90 MINUTE",
                "AFTER 2 MONTH 1 DAY"
            })
    void theNextRefreshIsWhenClickHousePlansIt(String refresh, TestDatabase database) {
        database.execute("CREATE MATERIALIZED VIEW v REFRESH " + refresh
                + " ENGINE = Memory AS SELECT 1 AS n; SYSTEM WAIT VIEW v");
        String[] times = database.query(
                        "SELECT toUnixTimestamp(last_refresh_time), toUnixTimestamp(next_refresh_time) FROM system.view_refreshes WHERE database = currentDatabase()")
                .strip()
                .split("\t", -1);
        assertThat(schedule(refresh).nextAfter(Instant.ofEpochSecond(Long.parseLong(times[0]))))
                .isEqualTo(Instant.ofEpochSecond(Long.parseLong(times[1])));
    }

    @Test
    void slotsAndSpread() {
        RefreshSchedule schedule = schedule("EVERY 1 DAY OFFSET 2 HOUR RANDOMIZE FOR 1 HOUR");
        assertThat(schedule.slotAt(Instant.parse("2026-03-01T01:00:00Z"))).isEqualTo("2026-02-28T02:00:00Z");
        assertThat(schedule.latestStartAfter(Instant.parse("2026-03-01T02:00:00Z")))
                .isEqualTo("2026-03-02T02:30:00Z");
    }

    private static RefreshSchedule schedule(String refresh) {
        Statement.CreateMaterializedView view = (Statement.CreateMaterializedView)
                Sql.statement("CREATE MATERIALIZED VIEW v REFRESH " + refresh + " TO t AS SELECT 1");
        return new RefreshSchedule(Objects.requireNonNull(view.refresh()));
    }
}
