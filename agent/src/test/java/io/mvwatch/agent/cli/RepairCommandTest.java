package io.mvwatch.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class RepairCommandTest {
    private static final String HISTORY = """
            CREATE TABLE orders (day Date, id UInt64) ENGINE = MergeTree ORDER BY id;
            INSERT INTO orders SELECT toDate('2026-03-01') + number % 3, number FROM numbers(30);
            CREATE TABLE daily (day Date, orders UInt64) ENGINE = SummingMergeTree ORDER BY day;
            CREATE MATERIALIZED VIEW mv TO daily AS SELECT day, count() AS orders FROM orders GROUP BY day;
            INSERT INTO orders VALUES ('2026-03-04', 30)""";
    private static final String DAYS = "SELECT groupArray(orders) FROM (SELECT orders FROM daily FINAL ORDER BY day)";

    @Test
    void itPlansThenRepairsARangeAndThenTheRest(TestDatabase database) {
        database.execute(HISTORY);
        Run plan = run(database, "repair", "--user", "auditor");
        assertThat(plan.out())
                .contains(
                        "populate-gap",
                        "Add what is missing of keys from 2026-03-01 to 2026-03-03",
                        "GRANT INSERT ON",
                        "add --apply");
        assertThat(plan.exit()).isEqualTo(ExitCode.FAILING);

        Run range = run(database, "repair", "--apply", "--from", "2026-03-02", "--to", "2026-03-03");
        assertThat(range.exit()).as(range.out() + range.err()).isZero();
        assertThat(database.query(DAYS).strip()).isEqualTo("[10,1]");
        assertThat(run(database, "repair", "--apply").out()).startsWith("VERIFIED");
        assertThat(database.query(DAYS).strip()).isEqualTo("[10,10,10,1]");
    }

    @Test
    void theConfigurationCanTrustOneViewsSource(TestDatabase database, @TempDir Path folder) throws IOException {
        database.execute(HISTORY + "; INSERT INTO daily VALUES ('2026-03-04', 5)");
        Path configuration = Files.writeString(folder.resolve("mvwatch.yaml"), """
                audit: {settle-time: 0s}
                views: [{match: %s.mv, trust-source: true}]
                """.formatted(database.name()));
        String script = run(database, "audit", "--format", "sql", "--config", configuration.toString())
                .out();
        database.execute(script);
        assertThat(database.query(DAYS).strip()).as(script).isEqualTo("[10,10,10,1]");
    }

    @Test
    void flagsThatContradictEachOtherAreRefused(TestDatabase database) {
        run(database, "repair", "--undo", "--apply").assertRefused("--undo takes back the whole");
        run(database, "repair", "--from", "2026-03-02").assertRefused("Give both --from and --to");
    }

    private static Run run(TestDatabase database, String command, String... flags) {
        return Run.of(Stream.concat(
                        Stream.of(command, "--url", database.url(), "--view", database.name() + ".mv"),
                        Stream.of(flags))
                .toArray(String[]::new));
    }
}
