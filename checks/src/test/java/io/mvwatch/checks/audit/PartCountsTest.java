package io.mvwatch.checks.audit;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One merged part holds a loss and an equal surplus on other days, so its row count is right. */
@ExtendWith(SandboxExtension.class)
class PartCountsTest {
    private static final String DAILY = """
        CREATE TABLE t (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
        CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
        """;

    private static final String COPY = """
        CREATE TABLE t AS src;
        CREATE MATERIALIZED VIEW mv TO t AS SELECT * FROM src;
        """;

    @ParameterizedTest
    @CsvSource({"false, ts, true", "true, ts, true", "false, id, false", "true, id, false"})
    void aSurplusOnOneDayDoesNotMakeUpForALossOnAnother(
            boolean copy, String order, boolean indexed, TestDatabase database) {
        database.execute(Sales.expand("""
            CREATE VIEW made AS SELECT number AS id, toDateTime('2026-03-01', 'UTC') + number * 2 AS ts FROM numbers(345600);
            CREATE TABLE src AS made ENGINE = MergeTree PARTITION BY toYYYYMM(ts) ORDER BY %s;
            %s
            LOAD id != 100000;
            """.formatted(order, copy ? COPY : DAILY)));
        AuditOptions sample = Audits.of(database).withDepth(false, MethodChoice.AUTO, 45_000);
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            assertThat(Audits.verdict(Audits.view(Audits.run(proxy.url(), sample), "mv")))
                    .isEqualTo("healthy");
            assertThat(proxy.queries().stream().anyMatch(sql -> sql.contains("AS mvw_e") && sql.contains(".src")))
                    .as("whether the source is read for its totals")
                    .isEqualTo(!indexed);
        }

        database.execute(Sales.expand(
                "LOSE id = 100000;\nINSERT INTO t SELECT %s FROM made WHERE id = 200000;\nOPTIMIZE TABLE src FINAL;\nOPTIMIZE TABLE t FINAL;\n"
                        .formatted(copy ? "*" : "toDate(ts), 1")));
        assertThat(Audits.view(Audits.run(database.url(), sample), "mv").findings())
                .anySatisfy(finding -> assertThat(finding.summary()).contains("2026-03-03", "2026-03-05"));
    }
}
