package io.mvwatch.checks.clickhouse;

import static io.mvwatch.checks.clickhouse.ConnectionTest.streamed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.checks.clickhouse.ConnectionSettings.Tls;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.testing.Certificates;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.HaProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** TLS, client certificates and compression, none of which the sandbox has by itself. */
@ExtendWith(SandboxExtension.class)
class ProxiedConnectionTest {
    private static final String NUMBERS = "SELECT number FROM numbers(200000)";

    /** As ClickHouse does, the proxy takes a certificate for a login only if asked to, and then refuses a password. */
    @Test
    void tlsAndClientCertificates(Sandbox sandbox, @TempDir Path folder) throws IOException {
        Certificates server = Certificates.selfSigned(folder, "server");
        Certificates client = Certificates.selfSigned(folder, "auditor");
        String rules = """
                mode http
                acl by_certificate req.hdr(X-ClickHouse-SSL-Certificate-Auth) on
                http-request deny if by_certificate { req.hdr(Authorization) -m found }
                http-request deny if by_certificate { req.hdr(X-ClickHouse-Key) -m found }
                http-request deny if !by_certificate { req.hdr(Authorization) "Basic YXVkaXRvcjo=" }
                http-request set-header X-ClickHouse-User %[ssl_c_s_dn(CN)] if by_certificate""";
        String bind = "ssl crt " + server.both() + " verify required ca-file " + client.certificate();
        try (HaProxy proxy = HaProxy.before(folder, bind, rules, sandbox)) {
            String url = "https://127.0.0.1:" + proxy.port();
            Tls mutual = new Tls(server.certificate(), client.certificate(), client.key());
            try (Connection byCertificate = open(url, "auditor", null, mutual);
                    Connection byPassword = open(url, "strict", "", mutual)) {
                assertThat(streamed(byCertificate, NUMBERS)).isEqualTo(200_000);
                assertThat(streamed(byPassword, NUMBERS)).isEqualTo(200_000);
            }
            assertThatThrownBy(() -> open(url, "auditor", "", mutual)).hasMessageContaining("refused the password");
            assertThatThrownBy(() -> open(url, "auditor", null, Tls.DEFAULT)).hasMessageContaining("TLS with");
            assertThatThrownBy(() -> open(url.replace("127.0.0.1", "localhost"), "auditor", null, mutual))
                    .hasMessageContaining("TLS with");
            assertThatThrownBy(() -> open(url, "strict", "", new Tls(server.certificate(), null, null)))
                    .isInstanceOf(QueryFailure.class);
        }
    }

    @Test
    void gzipAndNoDefaultDatabase(Sandbox sandbox, @TempDir Path folder) throws IOException {
        String rules = """
                mode http
                compression algo gzip
                http-request deny unless { req.hdr(Accept-Encoding) gzip }
                http-request deny if { req.hdr(X-ClickHouse-Database) -m len 1: }""";
        try (HaProxy proxy = HaProxy.before(folder, "", rules, sandbox);
                Connection connection = open(proxy.url() + "?compress=gzip", "auditor", "", Tls.DEFAULT)) {
            assertThat(streamed(connection, NUMBERS)).isEqualTo(200_000);
            assertThat(streamed(connection, NUMBERS + " WHERE 0")).isZero();
            assertThatThrownBy(() -> streamed(connection, "SELECT * FROM absent"))
                    .hasMessageContaining("(code 60)");
        }
    }

    @Test
    void clickHousesOwnCompression(Sandbox sandbox, TestDatabase database) {
        try (FaultyProxy proxy = FaultyProxy.before(sandbox)) {
            proxy.on(sql -> true, Fault.rewriteResult(result -> compressed(database, result)));
            try (Connection connection =
                    open(proxy.url().replace("compress=0", "compress=1"), "auditor", "", Tls.DEFAULT)) {
                assertThat(streamed(connection, "SELECT number FROM numbers(1000)"))
                        .isEqualTo(1000);
            }
        }
    }

    /** The file of a Log table's column has the same compressed blocks as a response. */
    private static byte[] compressed(TestDatabase database, byte[] plain) {
        String folder =
                database.query("""
                SET allow_suspicious_fixed_string_types = 1;
                CREATE OR REPLACE TABLE bytes (b FixedString(%d)) ENGINE = Log;
                INSERT INTO bytes SELECT unhex('%s');
                SELECT data_paths[1] FROM system.tables WHERE database = currentDatabase() AND name = 'bytes'""".formatted(plain.length, HexFormat.of().formatHex(plain)));
        try {
            return Files.readAllBytes(Path.of(folder.strip(), "b.bin"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Connection open(String url, String user, String password, Tls tls) {
        return Connection.open(new ConnectionSettings(
                Endpoint.parse(url), user, password, tls, QueryLimits.DEFAULT, Duration.ofMinutes(1)));
    }
}
