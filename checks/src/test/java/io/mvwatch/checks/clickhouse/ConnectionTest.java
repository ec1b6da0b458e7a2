package io.mvwatch.checks.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.mvwatch.checks.clickhouse.QueryFailure.Kind;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.format.NativeReader;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What a connection makes of replies that are wrong, broken or late. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConnectionTest {
    private static final String FEW = "SELECT number AS n FROM numbers(100)";
    /** More than is read ahead. */
    private static final String MANY = "SELECT number AS n FROM numbers(400000)";

    private static final Predicate<String> NUMBERS = sql -> sql.startsWith("SELECT number");

    record Counted(long n) {}

    record Measured(double n) {}

    private final FaultyProxy proxy = FaultyProxy.before(SandboxExtension.shared());
    private final ConnectionSettings settings = ConnectionSettings.of(proxy.url(), null, null);
    private final Connection connection = Connection.open(settings);

    @AfterEach
    void heal() {
        proxy.heal();
    }

    @AfterAll
    void close() {
        connection.close();
        proxy.close();
    }

    @Test
    void aMissingColumnOrANullIsNeverZero() {
        assertThatThrownBy(() -> connection.rows("SELECT 1 AS m", Counted.class))
                .isInstanceOf(QueryFailure.class)
                .hasMessageContaining("'n'");
        assertThatThrownBy(() -> connection.rows("SELECT NULL AS n", Counted.class))
                .isInstanceOf(QueryFailure.class);
        try (NativeReader reader = new NativeReader(connection.stream("SELECT 1 AS m"))) {
            Block block = reader.next();
            assertThatThrownBy(() -> Records.of(block, Counted.class)).hasMessageContaining("'n'");
        }
        assertThat(connection.rows("SELECT nan AS n", Measured.class).get(0).n())
                .isNaN();
    }

    @Test
    void aFailureInPassingIsTriedAgain() {
        for (Fault fault : List.of(
                Fault.disconnect(), Fault.status(502), Fault.status(503), Fault.cutMidResult(), Fault.emptyReply())) {
            proxy.once(NUMBERS, fault);
            assertThat(connection.rows(FEW, Counted.class)).hasSize(100);
            proxy.once(NUMBERS, fault);
            assertThat(streamed(connection, FEW)).isEqualTo(100);
        }
    }

    @Test
    void anEmptyReplyIsNotTakenForAResultWithoutRows() {
        assertThat(streamed(connection, FEW + " WHERE n > 100")).isZero();
        proxy.on(NUMBERS, Fault.emptyReply());
        assertThat(failure(() -> streamed(connection, FEW)).kind()).isEqualTo(Kind.CUT);
    }

    @Test
    void anErrorAtTheEndKeepsItsTextAndKind() {
        for (Fault fault : List.of(
                Fault.errorAfterResult(241, "MEMORY_LIMIT_EXCEEDED", "Too much"),
                Fault.bareErrorAfterResult(241, "MEMORY_LIMIT_EXCEEDED", "Too much"))) {
            proxy.on(NUMBERS, fault);
            for (Runnable read : List.<Runnable>of(
                    () -> connection.rows(FEW, Counted.class),
                    () -> streamed(connection, FEW),
                    () -> streamed(connection, MANY))) {
                assertThat(failure(read)).hasMessage("Too much (code 241)").returns(Kind.MEMORY, QueryFailure::kind);
            }
            proxy.heal();
        }
        assertThat(streamed(connection, MANY)).isEqualTo(400_000);
        assertThat(streamed(connection, "SELECT 'Code: 241. DB::Exception: Stored. (MEMORY_LIMIT_EXCEEDED)'"))
                .isEqualTo(1);
    }

    @Test
    void saysWhenLessDataMayHelp() {
        for (String limit : List.of("max_rows_to_read = 9", "max_bytes_to_read = 9", "max_result_rows = 9")) {
            assertThat(failure(() -> connection.rows(FEW + " SETTINGS " + limit, Counted.class))
                            .isTooLarge())
                    .as(limit)
                    .isTrue();
        }
        assertThat(failure(() -> connection.rows("SELECT absent", Counted.class))
                        .isTooLarge())
                .isFalse();
        proxy.on(NUMBERS, Fault.status(504));
        assertThat(failure(() -> connection.rows(FEW, Counted.class)))
                .hasMessageContaining("504")
                .matches(QueryFailure::isTooLarge);
    }

    @Test
    void waitsForAServiceThatIsWakingUp() {
        for (int refusal = 0; refusal < 3; refusal++) {
            proxy.once(sql -> true, Fault.status(503));
        }
        proxy.once(sql -> true, Fault.runFirst(() -> LockSupport.parkNanos(300_000_000)));
        Connection.open(settings).close();

        proxy.on(sql -> true, Fault.hang());
        assertThatThrownBy(() -> Connection.open(settings.withWakeTimeout(Duration.ofMillis(200))))
                .hasMessageContainingAll("did not answer in time", "--wake-timeout");
    }

    static long streamed(Connection connection, String sql) {
        long rows = 0;
        try (NativeReader reader = new NativeReader(connection.stream(sql))) {
            for (Block block = reader.next(); block != null; block = reader.next()) {
                rows += block.rows();
            }
        }
        return rows;
    }

    private static QueryFailure failure(Runnable read) {
        return catchThrowableOfType(QueryFailure.class, read::run);
    }
}
