package io.mvwatch.checks.audit;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.ReceivedQuery;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Replays of more rows than are taken at once. */
class LargeReplayTest {
    private static final int ROWS = 3_200_000;
    private static final String INSERT = """
            INSERT INTO src SELECT toDateTime('2026-03-01', 'UTC') + intDiv(number, 4), number % 3, number
            FROM numbers(3200000) WHERE\s""";

    private static Sandbox sandbox;

    @BeforeAll
    static void start() {
        sandbox = Sandbox.start();
    }

    @AfterAll
    static void stop() {
        sandbox.close();
    }

    @Test
    void theSourceIsReadInRunsAndTheTargetOnce() {
        try (TestDatabase database = rollup("PARTITION BY toDate(ts) ORDER BY (shop, ts)")) {
            int before = sandbox.queries().size();
            ViewReport view = replay(database);

            assertThat(view.status()).isEqualTo(Status.HEALTHY);
            assertThat(view.verification().sourceRows()).isEqualTo(ROWS);
            assertThat(queriesSince(before, "SELECT ts, shop, buyer FROM")).hasSize(3);
            assertThat(queriesSince(before, "SELECT hour, shop"))
                    .singleElement()
                    .satisfies(query -> assertThat(query.parameters()).containsEntry("max_block_size", "1024"));
            assertThat(queriesSince(before, "mvw_kind"))
                    .as("the server has no difference to confirm")
                    .isEmpty();

            database.execute(
                    "DETACH TABLE mv SYNC;\n" + INSERT + "number IN (900000, 1700000, 3199999);\nATTACH TABLE mv");
            ViewReport failing = replay(database);

            assertThat(Audits.verdict(failing)).isEqualTo("failing/missing-rows");
            assertThat(failing.findings().get(0).evidence().difference().rows()).isEqualTo(3);
        }
    }

    @Test
    void aSourceThatTimeDoesNotPruneIsReadOnce() {
        try (TestDatabase database = rollup("ORDER BY buyer")) {
            int before = sandbox.queries().size();

            assertThat(replay(database).status()).isEqualTo(Status.HEALTHY);
            assertThat(queriesSince(before, "SELECT ts, shop, buyer FROM")).hasSize(1);
        }
    }

    private static TestDatabase rollup(String sourceKeys) {
        TestDatabase database = TestDatabase.create(sandbox);
        database.execute("CREATE TABLE src (ts DateTime('UTC'), shop UInt8, buyer UInt32) ENGINE = MergeTree "
                + sourceKeys + ";\n" + """
                CREATE TABLE t (hour DateTime('UTC'), shop UInt8, sales AggregateFunction(count), buyers AggregateFunction(uniq, UInt32))
                ENGINE = AggregatingMergeTree ORDER BY (shop, hour);
                CREATE MATERIALIZED VIEW mv TO t AS SELECT toStartOfHour(ts) AS hour, shop, countState() AS sales,
                uniqState(buyer) AS buyers FROM src GROUP BY hour, shop;
                """ + INSERT + "1");
        return database;
    }

    private static ViewReport replay(TestDatabase database) {
        AuditOptions options = Audits.of(database).withDepth(true, MethodChoice.REPLAY, Audits.QUICK.budget());
        return Audits.view(Audits.run(database.url(), options), "mv");
    }

    private static List<ReceivedQuery> queriesSince(int first, String text) {
        return sandbox.queries().stream()
                .skip(first)
                .filter(query -> query.sql().contains(text))
                .toList();
    }
}
