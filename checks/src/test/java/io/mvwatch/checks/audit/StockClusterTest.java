package io.mvwatch.checks.audit;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.testing.SandboxExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.ExtendWith;

/** Real replicated tables behind a load balancer, as docker/test/run sets them up. */
@EnabledIfEnvironmentVariable(named = StockClusterTest.BALANCER, matches = ".+")
@ExtendWith(SandboxExtension.class)
class StockClusterTest {
    static final String BALANCER = "MVWATCH_TEST_BALANCER_URL";

    @Test
    void twoReplicasAreFoundAndComparedOnce(ClickHouse first) {
        String engine = "('/clickhouse/tables/{uuid}/{shard}', '{replica}')";
        first.execute("""
                CREATE DATABASE replicated ON CLUSTER pair;
                CREATE TABLE replicated.src ON CLUSTER pair (id UInt64, day Date) ENGINE = ReplicatedMergeTree%1$s ORDER BY id;
                CREATE TABLE replicated.daily ON CLUSTER pair (day Date, sales UInt64) ENGINE = ReplicatedSummingMergeTree%1$s ORDER BY day;
                CREATE MATERIALIZED VIEW replicated.mv ON CLUSTER pair TO replicated.daily AS
                    SELECT day, count() AS sales FROM replicated.src GROUP BY day;
                INSERT INTO replicated.src SELECT number, toDate('2026-03-01') + intDiv(number, 100) FROM numbers(600);
                SYSTEM SYNC REPLICA ON CLUSTER pair replicated.src;
                SYSTEM SYNC REPLICA ON CLUSTER pair replicated.daily""".formatted(engine));
        try (Auditor auditor = Audits.open(
                System.getenv(BALANCER),
                Audits.QUICK.withWanted(view -> view.database().equals("replicated")))) {
            ClusterSnapshot snapshot = auditor.snapshot();
            assertThat(snapshot.nodes()).hasSize(2);
            assertThat(snapshot.targets()).hasSize(1);
            assertThat(auditor.audit(snapshot, share -> {}).views())
                    .extracting(Audits::verdict)
                    .containsExactly("healthy");

            first.execute("ALTER TABLE replicated.daily DELETE WHERE day = '2026-03-04' SETTINGS mutations_sync = 2");
            assertThat(auditor.audit(auditor.snapshot(), share -> {}).views())
                    .extracting(Audits::verdict)
                    .containsExactly("failing/missing-rows");
        } finally {
            first.execute("DROP DATABASE replicated ON CLUSTER pair SYNC");
        }
    }
}
