package io.mvwatch.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.alerting.notify.Secret;
import io.mvwatch.web.guard.Access;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.client.HttpRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuardTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @TempDir
    Path directory;

    @Test
    void credentialsGuardAllButTheHealthChecks() {
        Access access = new Access("ops", new Secret("pässword"), new Secret("token"));
        try (Served served =
                new Served(directory, new WebSettings(LOOPBACK, 0, null, access, null), Clock.systemUTC())) {
            for (String path : List.of("/", "/metrics", "/api/v1/views", "/assets/base.css")) {
                assertThat(served.get(path).getHeader("WWW-Authenticate")).startsWith("Basic");
                assertThat(status(served.request(HttpMethod.GET, path).basicAuthentication("ops", "wrong")))
                        .isEqualTo(401);
                assertThat(status(served.request(HttpMethod.GET, path).bearerTokenAuthentication("toke")))
                        .isEqualTo(401);
                assertThat(status(served.request(HttpMethod.GET, path).basicAuthentication("ops", "pässword")))
                        .isEqualTo(200);
                assertThat(status(served.request(HttpMethod.GET, path).bearerTokenAuthentication("token")))
                        .isEqualTo(200);
            }
            assertThat(served.get("/missing").statusCode()).isEqualTo(401);
            assertThat(served.get("/healthz").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void loopbackListenerAnswersOnlyToItsOwnNames() {
        WebSettings settings = new WebSettings(LOOPBACK, 0, URI.create("https://tools.example/"), Access.OPEN, null);
        try (Served served = new Served(directory, settings, Clock.systemUTC())) {
            assertThat(Stream.of("localhost:1", "[::1]:1", "tools.example", "other.example", "127.0.0.1.other.example")
                            .map(host ->
                                    status(served.request(HttpMethod.GET, "/").putHeader("Host", host))))
                    .containsExactly(200, 200, 200, 403, 403);
            assertThat(served.get("/").getHeader("Content-Security-Policy"))
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe");
        }
    }

    @Test
    void actionsComeOnlyFromTheSameSiteAndNotTooOften() {
        try (Served served =
                new Served(directory, WebSettings.loopback(0), Clock.fixed(Instant.now(), ZoneOffset.UTC))) {
            assertThat(status(action(served).putHeader("Sec-Fetch-Site", "same-site")))
                    .isEqualTo(403);
            assertThat(status(action(served).putHeader("Origin", "https://other.example")))
                    .isEqualTo(403);
            assertThat(status(action(served).putHeader("Content-Type", "text/plain")))
                    .isEqualTo(415);
            assertThat(status(action(served).putHeader("Origin", "http://" + served.address.getAuthority())))
                    .isEqualTo(201);
            assertThat(action(served).sendBuffer(Buffer.buffer("[1")).await().statusCode())
                    .isEqualTo(400);
            assertThat(served.post("/api/v1/reports", new JsonObject().put("a", "a".repeat(20_000)))
                            .statusCode())
                    .isEqualTo(413);
            assertThat(IntStream.range(0, 20)
                            .mapToObj(count -> served.post("/api/v1/silences/1/end", new JsonObject())
                                    .statusCode()))
                    .startsWith(404)
                    .endsWith(429);
        }
    }

    @Test
    void servesOverTls() throws Exception {
        Path keys = directory.resolve("keys.p12");
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", keys.toString()));
        keytool.addAll(
                List.of("-genkeypair -alias web -keyalg RSA -dname CN=localhost -ext san=ip:127.0.0.1 -storepass secret"
                        .split(" ")));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(keys.toFile(), "secret".toCharArray());
        WebSettings.Tls tls = new WebSettings.Tls(
                pem("CERTIFICATE", store.getCertificate("web").getEncoded()),
                pem("PRIVATE KEY", store.getKey("web", "secret".toCharArray()).getEncoded()));
        try (Served served =
                new Served(directory, new WebSettings(LOOPBACK, 0, null, Access.OPEN, tls), Clock.systemUTC())) {
            assertThat(served.address).hasScheme("https");
            assertThat(served.get("/healthz").bodyAsString()).isEqualTo("ok\n");
        }
    }

    private Path pem(String kind, byte[] content) throws IOException {
        return Files.writeString(
                directory.resolve(kind + ".pem"),
                "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                        .formatted(kind, Base64.getMimeEncoder().encodeToString(content)));
    }

    private static HttpRequest<Buffer> action(Served served) {
        return served.request(HttpMethod.POST, "/api/v1/reports").putHeader("Content-Type", "application/json");
    }

    private static int status(HttpRequest<Buffer> request) {
        return request.send().await().statusCode();
    }
}
