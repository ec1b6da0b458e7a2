package io.mvwatch.migrations.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the changes on a real ClickHouse, with rows of its own, to show that the check's verdicts are what happens there. */
@ExtendWith(SandboxExtension.class)
class AgainstClickHouseTest {
    private static final String ROWS = """
            INSERT INTO rides (ts, dock, bike, rider, state, %s) SELECT toDateTime('2026-05-01 00:00:00', 'UTC') + number * 3000, ['east', 'west'][number %% 2 + 1],
              concat('b', toString(number %% 7)), number %% 11, ['paid', 'paid', 'open'][number %% 3 + 1], 100 + number FROM numbers(90)""";

    /** Those that a check judges by the history of {@code daily}, or passes, or takes to be refused. */
    static Stream<Change> changes() {
        return Change.in("rollup").stream()
                .filter(change ->
                        change.files().size() == 1 && !change.files().get(0).contains("mvwatch: accept"))
                .filter(change -> change.expected().stream()
                                .allMatch(alarm -> alarm.matches(
                                        "daily_mv critical (missing-rows|surplus-rows|value-mismatch) .*"))
                        || isRefused(change));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void theHistoryChangesAsTheCheckSays(Change change) {
        try (TestDatabase database = TestDatabase.create()) {
            database.execute(change.schema() + ROWS.formatted("cents"));
            long before = trips(database);
            if (isRefused(change)) {
                assertThatThrownBy(() -> database.execute(change.files().get(0)))
                        .hasMessageContaining("Code: ");
                return;
            }
            database.execute(change.files().get(0));
            String expected = String.join("", change.expected());

            assertThat(Long.signum(trips(database) - before))
                    .as("%s", change)
                    .isEqualTo(expected.contains("missing-rows") ? -1 : expected.contains("surplus-rows") ? 1 : 0);
            if (expected.contains("value-mismatch")) {
                assertThat(database.query("SELECT sum(cents) FROM daily"))
                        .isNotEqualTo(database.query("SELECT sum(cents) FROM rides WHERE state = 'paid'"));
            }
        }
    }

    private static boolean isRefused(Change change) {
        return Set.of("a misspelt statement", "a source column dropped under the view")
                .contains(change.title());
    }

    private static long trips(TestDatabase database) {
        return Long.parseLong(database.query("SELECT sum(trips) FROM daily").strip());
    }
}
