package io.mvwatch.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A way to run SQL on a real ClickHouse, in one database and as one user. */
public class ClickHouse {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final URI address;
    private final String database;
    private final String user;
    private final String password;

    ClickHouse(URI address, String database, String user, String password) {
        this.address = address;
        this.database = database;
        this.user = user;
        this.password = password;
    }

    /** The same server and user as {@code server}, with another current database. */
    protected ClickHouse(ClickHouse server, String database) {
        this(server.address, database, server.user, server.password);
    }

    /** A running server, given as {@code http(s)://host:port} or {@code jdbc:clickhouse://host:port}. */
    public static ClickHouse at(String url) {
        URI given =
                URI.create(url.replaceFirst("^jdbc:clickhouse:(?=//)", "http:").replaceFirst("^jdbc:clickhouse:", ""));
        Map<String, String> parameters = UrlParameters.parse(given.getRawQuery());
        return new ClickHouse(
                URI.create(given.getScheme() + "://" + given.getRawAuthority()),
                "default",
                parameters.getOrDefault("user", "default"),
                parameters.getOrDefault("password", ""));
    }

    /** The JDBC URL, without credentials. */
    public final String url() {
        return "jdbc:clickhouse:" + address.toString().replaceFirst("^http:", "") + "/" + database + "?compress=0";
    }

    /** The HTTP interface: scheme, host and port. */
    public final URI address() {
        return address;
    }

    public final Connection connect() throws SQLException {
        return connect(user, password);
    }

    public final Connection connect(String asUser, String withPassword) throws SQLException {
        return DriverManager.getConnection(url(), asUser, withPassword);
    }

    /** Runs the statements of a script in one session, and stops at the first that fails. */
    public final void execute(String script) {
        queryBytes(script, "Null");
    }

    /** Runs a script and returns what it prints as TabSeparated, with the final line break. */
    public final String query(String script) {
        return query(script, "TabSeparated");
    }

    public final String query(String script, String format) {
        return new String(queryBytes(script, format), UTF_8);
    }

    public final byte[] queryBytes(String script, String format) {
        String parameters = "/?wait_end_of_query=1&database=" + UrlParameters.encode(database) + "&default_format="
                + UrlParameters.encode(format) + "&session_id=" + UUID.randomUUID();
        List<String> statements = Script.statements(script);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        for (int index = 0; index < statements.size(); index++) {
            boolean last = index == statements.size() - 1;
            output.writeBytes(post(parameters + (last ? "&close_session=1" : ""), statements.get(index)));
        }
        return output.toByteArray();
    }

    final byte[] post(String path, String sql) {
        HttpRequest request = HttpRequest.newBuilder(address.resolve(path))
                .header(
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)))
                .POST(HttpRequest.BodyPublishers.ofString(sql))
                .build();
        try {
            HttpResponse<byte[]> response = HTTP.send(request, HttpResponse.BodyHandlers.ofByteArray());
            if (response.statusCode() != 200) {
                long code = response.headers()
                        .firstValueAsLong("X-ClickHouse-Exception-Code")
                        .orElse(0);
                throw new QueryRefusedException((int) code, new String(response.body(), UTF_8) + "in: " + sql);
            }
            return response.body();
        } catch (IOException e) {
            throw new SandboxException("ClickHouse at " + address + " does not answer.", e);
        } catch (InterruptedException e) {
            throw SandboxException.interrupted(e);
        }
    }
}
