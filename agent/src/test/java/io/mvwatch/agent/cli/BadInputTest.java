package io.mvwatch.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class BadInputTest {
    private static final String PASSWORD = "s3cret-word";

    @Test
    void badFlags() {
        Run.of().assertRefused("No command");
        Run.of("adit").assertRefused("Unknown command adit", "did you mean audit?");
        Run.of("audit").assertRefused("--url");
        Run.of("audit", "--url", "localhost").assertRefused("URL", "http://host:8123");
        Run.of("audit", "--budget", "0").assertRefused("--budget", "above 0");
        Run.of("audit", "--fail-on", "healthy").assertRefused("--fail-on", "at-risk");
        Run.of("audit", "--format", "pdf").assertRefused("--format");
    }

    @Test
    void aPasswordIsNeverPrinted() throws IOException {
        String url = "http://ann:" + PASSWORD + "@127.0.0.1:" + closedPort();
        for (Run run : List.of(
                Run.of("audit", "--url", url),
                Run.of("audit", url),
                Run.of("audit", "--password", PASSWORD),
                Run.of("audit", "--password=" + PASSWORD),
                Run.of("audit", "--budget", url),
                Run.of("audit", "--url", url + "^"))) {
            run.assertRefused("mvwatch");
            assertThat(run.err()).doesNotContain(PASSWORD);
        }
    }

    @Test
    void anUnreachableServer() throws IOException {
        Run.of("audit", "--url", "http://127.0.0.1:" + closedPort()).assertRefused("Nothing answers", "check the URL");
    }

    @Test
    void aPortThatNeverAnswers() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Run.of("audit", "--url", "http://127.0.0.1:" + silent.getLocalPort(), "--wake-timeout", "1s")
                    .assertRefused("No ClickHouse answers over HTTP", "within 1 s", "--wake-timeout");
        }
    }

    @Test
    void aWrongPassword(Sandbox sandbox, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("password"), PASSWORD + "\r\n");
        Run run = Run.of("audit", "--url", sandbox.url(), "--user", "auditor", "--password-file", file.toString());
        run.assertRefused("refused the password of user auditor", "CLICKHOUSE_PASSWORD");
        assertThat(run.err()).doesNotContain(PASSWORD);
    }

    @Test
    void unknownNames(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (n UInt8) ENGINE = Null; CREATE MATERIALIZED VIEW only_view_of_its_name ENGINE = Memory AS SELECT n FROM t");
        Run.of("audit", "--url", database.url(), "--database", "no such").assertRefused("There is no database no such");
        Run.of("audit", "--url", database.url(), "--view", "only_view_of_its_name")
                .assertRefused("did you mean " + database.name() + ".only_view_of_its_name?");
    }

    /** No old ClickHouse can be run here, so a loopback server gives its answer to the first question. */
    @Test
    void aServerThatIsTooOld() throws IOException {
        HttpServer old = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        old.createContext("/", exchange -> {
            byte[] answer = """
                    {"data": [{"host": "old", "uuid": "", "display_name": "old", "version": "23.8.1.1", "zone": "UTC",
                      "has_shared_engines": 0, "rows": []}], "rows": 1}""".getBytes(UTF_8);
            exchange.sendResponseHeaders(200, answer.length);
            exchange.getResponseBody().write(answer);
            exchange.close();
        });
        old.start();
        try {
            Run.of("audit", "--url", "http://127.0.0.1:" + old.getAddress().getPort())
                    .assertRefused("23.8.1.1", "upgrade it to 24.8");
        } finally {
            old.stop(0);
        }
    }

    private static int closedPort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
