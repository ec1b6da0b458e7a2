package io.mvwatch.sandbox.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import io.mvwatch.sandbox.UrlParameters;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;

/** One request that has reached the proxy, and the ways to answer it. */
final class ProxiedQuery {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Set<String> PER_CONNECTION_HEADERS =
            Set.of("connection", "content-length", "expect", "host", "keep-alive", "transfer-encoding", "upgrade");
    private static final long CHUNKED = 0;

    private final HttpExchange exchange;
    private final URI upstream;
    private byte[] body;
    private String target;

    ProxiedQuery(HttpExchange exchange, URI upstream) throws IOException {
        this.exchange = exchange;
        this.upstream = upstream;
        this.body = exchange.getRequestBody().readAllBytes();
        this.target = exchange.getRequestURI().toString();
    }

    String sql() {
        return UrlParameters.parse(exchange.getRequestURI().getRawQuery()).getOrDefault("query", "")
                + new String(body, UTF_8);
    }

    void addHeader(String name, String value) {
        exchange.getResponseHeaders().set(name, value);
    }

    void refuse(int code, String text) throws IOException {
        addHeader("X-ClickHouse-Exception-Code", Integer.toString(code));
        answer(500, text);
    }

    void replaceSql(String sql) {
        body = sql.getBytes(UTF_8);
    }

    void answer(int status, String text) throws IOException {
        exchange.sendResponseHeaders(status, CHUNKED);
        try (OutputStream output = exchange.getResponseBody()) {
            output.write(text.getBytes(UTF_8));
        }
    }

    void forward(String suffix) throws IOException, InterruptedException {
        byte[] result = fetchAndSendHeaders();
        try (OutputStream output = exchange.getResponseBody()) {
            output.write(result);
            output.write(suffix.getBytes(UTF_8));
        }
    }

    void forwardBare(UnaryOperator<byte[]> change) throws IOException, InterruptedException {
        target = "/";
        byte[] result = fetchAndSendHeaders();
        try (OutputStream output = exchange.getResponseBody()) {
            output.write(change.apply(result));
        }
    }

    void forwardUnfinished(String suffix) throws IOException, InterruptedException {
        byte[] result = fetchAndSendHeaders();
        exchange.getResponseBody().write(result);
        exchange.getResponseBody().write(suffix.getBytes(UTF_8));
        cut();
    }

    void forwardHalf() throws IOException, InterruptedException {
        byte[] result = fetchAndSendHeaders();
        exchange.getResponseBody().write(result, 0, result.length / 2);
        cut();
    }

    private void cut() throws IOException {
        exchange.getResponseBody().flush();
        // The JDK's server drops the connection, with no final chunk, when a handler throws.
        throw new IOException("cut on purpose");
    }

    private byte[] fetchAndSendHeaders() throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(upstream + target))
                .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (isEndToEnd(name)) {
                values.forEach(value -> request.header(name, value));
            }
        });
        HttpResponse<byte[]> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        response.headers().map().forEach((name, values) -> {
            if (isEndToEnd(name) && !exchange.getResponseHeaders().containsKey(name)) {
                exchange.getResponseHeaders().put(name, values);
            }
        });
        exchange.sendResponseHeaders(response.statusCode(), CHUNKED);
        return response.body();
    }

    private static boolean isEndToEnd(String header) {
        return !PER_CONNECTION_HEADERS.contains(header.toLowerCase(Locale.ROOT));
    }
}
