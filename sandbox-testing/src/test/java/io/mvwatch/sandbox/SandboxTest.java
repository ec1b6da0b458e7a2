package io.mvwatch.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SandboxExtension.class)
class SandboxTest {
    @Test
    void runsAScriptInOneSessionOfAFreshDatabase(TestDatabase database) {
        String output = database.query("""
                CREATE TABLE notes (`a;b` String) ENGINE = Memory; -- a comment; with a semicolon
                INSERT INTO notes VALUES ('it\\'s;'), ('é'); /* ; */ ;
                SET max_threads = 3;
                SELECT * FROM notes; SELECT currentDatabase(), getSetting('max_threads')
                """);
        assertThat(output).isEqualTo("it\\'s;\né\n" + database.name() + "\t3\n");
    }

    @Test
    void servesTheJdbcDriver(TestDatabase database) throws SQLException {
        try (Connection connection = database.connect();
                ResultSet rows = connection.createStatement().executeQuery("SELECT currentDatabase(), 6 * 7")) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getString(1)).isEqualTo(database.name());
            assertThat(rows.getInt(2)).isEqualTo(42);
        }
    }

    @Test
    void aFailedQueryLeavesNothingInTheNextResult(ClickHouse server) {
        assertThatThrownBy(() -> server.query("SELECT throwIf(number = 5) FROM numbers(9) SETTINGS max_block_size = 1"))
                .isInstanceOfSatisfying(
                        QueryRefusedException.class, e -> assertThat(e.code()).isEqualTo(395));
        assertThat(server.query("SELECT 1")).isEqualTo("1\n");
    }

    @Test
    void aSessionThatIsUsedAgainKeepsNothingOfEarlierRequests(Sandbox sandbox) throws Exception {
        String show = "query=SELECT+getSetting('max_block_size')+%3D+7,+sum(number)+FROM+numbers(5)";
        get(sandbox, show + "+SETTINGS+max_block_size%3D7");
        get(sandbox, "query=SET+max_block_size%3D7");
        assertThat(get(sandbox, "max_block_size=7&" + show).body()).isEqualTo("1\t10\n");
        sandbox.execute("SET max_block_size = 7; SELECT 1");

        assertThat(get(sandbox, show).body()).isEqualTo("0\t10\n");
    }

    @Test
    void usersHaveTheirRights(Sandbox sandbox) throws Exception {
        assertThat(get(sandbox, "user=auditor&max_threads=1&query=SELECT+1").body())
                .isEqualTo("1\n");
        assertThat(get(sandbox, "user=auditor&query=CREATE+DATABASE+refused").body())
                .startsWith("Code: 164.");
        assertThat(get(sandbox, "user=strict&max_threads=7&query=SELECT+1").body())
                .startsWith("Code: 164.");
        assertThat(get(sandbox, "user=strict&param_x=it%27s&query=SELECT+length(%7Bx:String%7D)")
                        .body())
                .isEqualTo("4\n");
    }

    @Test
    void errorsHaveClickHousesStatusAndCode(Sandbox sandbox) throws Exception {
        HttpResponse<String> missing = get(sandbox, "query=SELECT+*+FROM+absent");
        assertThat(missing.statusCode()).isEqualTo(404);
        assertThat(missing.headers().firstValue("X-ClickHouse-Exception-Code")).hasValue("60");
        assertThat(missing.body()).startsWith("Code: 60. DB::Exception:").contains("(UNKNOWN_TABLE) (version 26.");
        assertThat(get(sandbox, "query=1").statusCode()).isEqualTo(400);
        assertThat(get(sandbox, "password=wrong&query=SELECT+1").statusCode()).isEqualTo(403);
        assertThat(get(sandbox, "user=nobody&query=SELECT+1").statusCode()).isEqualTo(403);
    }

    @Test
    void logsWhatItReceives(Sandbox sandbox) throws Exception {
        get(sandbox, "user=auditor&log_comment=a+b&query=SELECT%0A77");
        assertThat(sandbox.queries()).last().satisfies(query -> {
            assertThat(query.user()).isEqualTo("auditor");
            assertThat(query.sql()).isEqualTo("SELECT\n77");
            assertThat(query.parameters()).containsEntry("log_comment", "a b");
        });
    }

    @Test
    void reachesARunningServerByEitherKindOfUrl(Sandbox sandbox) {
        assertThat(ClickHouse.at(sandbox.url()).query("SELECT 1")).isEqualTo("1\n");
        assertThat(ClickHouse.at(sandbox.address() + "/?user=strict").query("SELECT getSetting('readonly')"))
                .isEqualTo("1\n");
    }

    private static HttpResponse<String> get(Sandbox sandbox, String parameters) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(sandbox.address() + "/?" + parameters))
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }
}
