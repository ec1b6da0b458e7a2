package io.mvwatch.checks.check.refresh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefreshJudgeTest {
    private static final Instant MONDAY = Instant.parse("2026-01-05T00:00:00Z");

    /** Times are minutes after a midnight. The view has been cancelled since its last success, which took a minute. */
    @ParameterizedTest(name = "{0}, last at {1}, now {2}, server started at {3}: {4}")
    @CsvSource(delimiter = '|', textBlock = """
            EVERY 1 HOUR                         | 0   | 62   | -9000 | false
            EVERY 1 HOUR                         | 0   | 64   | -9000 | true
            EVERY 1 HOUR                         | 50  | 64   | -9000 | true
            AFTER 1 HOUR                         | 50  | 64   | -9000 | false
            AFTER 1 HOUR                         | 50  | 115  | -9000 | true
            EVERY 1 DAY OFFSET 2 HOUR            | 120 | 1500 | -9000 | false
            EVERY 1 DAY OFFSET 2 HOUR            | 120 | 1570 | -9000 | true
            EVERY 1 HOUR RANDOMIZE FOR 20 MINUTE | 52  | 130  | -9000 | false
            EVERY 1 HOUR RANDOMIZE FOR 20 MINUTE | 52  | 135  | -9000 | true
            EVERY 1 HOUR                         | 0   | 500  | 499   | false
            EVERY 1 HOUR                         | 0   | 505  | 499   | true
            """)
    void isOverdueByItsOwnSchedule(String schedule, long last, long now, long serverStart, boolean overdue) {
        MaterializedView view = view(schedule);
        RefreshRow row = new RefreshRow("d", "v", "Scheduled", 0, 0, 0, 0, "cancelled", 0, 0);

        List<Finding> findings = new RefreshJudge(
                        view,
                        row,
                        new RefreshHistory(at(last), List.of(60_000L)),
                        at(now),
                        at(serverStart),
                        Duration.ofMinutes(2))
                .findings(List.of());

        assertThat(findings).hasSize(overdue ? 1 : 0).allMatch(finding -> finding.code() == FindingCode.REFRESH_MISSED);
    }

    @ParameterizedTest(name = "after {0} failed attempts: {1}")
    @CsvSource({"1, WARNING", "2, WARNING", "3, CRITICAL"})
    void aFailureIsAWarningWhileRetriesAreLeft(long failedAttempts, Severity severity) {
        RefreshRow row =
                new RefreshRow("d", "v", "Scheduled", 0, 0, 0, at(60).getEpochSecond(), "Code: 241", failedAttempts, 0);

        assertThat(new RefreshJudge(
                                view("EVERY 1 HOUR"),
                                row,
                                new RefreshHistory(at(0), List.of(1L)),
                                at(60),
                                at(0),
                                Duration.ofMinutes(2))
                        .findings(List.of()))
                .extracting(Finding::code, Finding::severity)
                .containsExactly(tuple(FindingCode.REFRESH_FAILED, severity));
    }

    private static MaterializedView view(String schedule) {
        Statement.CreateMaterializedView definition = (Statement.CreateMaterializedView)
                Sql.statement("CREATE MATERIALIZED VIEW d.v REFRESH " + schedule + " TO d.t AS SELECT 1");
        return new MaterializedView(
                definition.name(),
                "",
                "",
                definition.query(),
                null,
                new TableName("d", "t"),
                false,
                definition.refresh(),
                List.of(),
                Instant.EPOCH,
                false);
    }

    private static Instant at(long minutes) {
        return MONDAY.plus(Duration.ofMinutes(minutes));
    }
}
