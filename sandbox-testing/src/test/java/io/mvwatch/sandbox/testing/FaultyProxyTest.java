package io.mvwatch.sandbox.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.SandboxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SandboxExtension.class)
class FaultyProxyTest {
    private final FaultyProxy proxy = FaultyProxy.before(SandboxExtension.shared());
    private final ClickHouse client = ClickHouse.at(proxy.url());

    @AfterEach
    void close() {
        proxy.close();
    }

    @Test
    void refusesOnlyTheChosenQueries() throws SQLException {
        proxy.on(sql -> sql.contains("41"), Fault.error(241, "MEMORY_LIMIT_EXCEEDED", "Memory limit exceeded"));
        try (Connection connection = client.connect()) {
            assertThat(connection.createStatement().executeQuery("SELECT 40").next())
                    .isTrue();
            assertThatThrownBy(() -> connection.createStatement().executeQuery("SELECT 41"))
                    .hasMessageContaining("Code: 241");
        }
        proxy.heal();
        assertThat(client.query("SELECT 41")).isEqualTo("41\n");
        assertThat(proxy.queries()).containsSubsequence("SELECT 40", "SELECT 41", "SELECT 41");
    }

    @Test
    void cutsAResultOnce() {
        proxy.once(sql -> true, Fault.cutMidResult());
        assertThatThrownBy(() -> client.query("SELECT * FROM numbers(1000)")).isInstanceOf(SandboxException.class);
        assertThat(client.query("SELECT * FROM numbers(1000)")).hasLineCount(1000);
    }

    @Test
    void appendsAnErrorToASuccessfulResponse() {
        proxy.once(sql -> true, Fault.errorAfterResult(159, "TIMEOUT_EXCEEDED", "Late"));
        proxy.once(sql -> true, Fault.bareErrorAfterResult(159, "TIMEOUT_EXCEEDED", "Late"));
        assertThatThrownBy(() -> client.query("SELECT 1")).isInstanceOf(SandboxException.class);
        assertThat(client.query("SELECT 1")).isEqualTo("1\nCode: 159. DB::Exception: Late. (TIMEOUT_EXCEEDED)\n");
    }

    @Test
    void runsAnActionBeforeTheQuery(TestDatabase database) {
        database.execute("CREATE TABLE t (n UInt8) ENGINE = Memory");
        proxy.on(sql -> true, Fault.runFirst(() -> database.execute("INSERT INTO t VALUES (1)")));
        assertThat(client.query("SELECT count() FROM " + database.name() + ".t"))
                .isEqualTo("1\n");
    }

    @Test
    void hangs() {
        proxy.on(sql -> true, Fault.hang());
        HttpRequest request = HttpRequest.newBuilder(client.address())
                .timeout(Duration.ofMillis(200))
                .build();
        assertThatThrownBy(() -> HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.discarding()))
                .isInstanceOf(HttpTimeoutException.class);
    }
}
