package io.mvwatch.agent.service;

import static io.mvwatch.agent.service.Eventually.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mvwatch.agent.cli.Main;
import io.mvwatch.alerting.store.Memories;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class AgentTest {
    @TempDir
    Path directory;

    @Test
    void followsAFaultFromLossToRepairThroughAnOutage(TestDatabase database) throws Exception {
        Trips.create(database);
        String settings = "include: %s\nblind-after: 0s\nreceivers: {name: team, webhook: {url: '%s'}}";
        try (Inbox inbox = new Inbox();
                FaultyProxy proxy = FaultyProxy.before(database);
                Agent agent =
                        Dashboard.start(directory, proxy.url(), settings.formatted(database.name(), inbox.url()))) {
            Dashboard dashboard = new Dashboard(agent.address());
            dashboard.awaitStatus("daily_mv", "healthy");
            Trips.loseRows(database);
            dashboard.awaitStatus("daily_mv", "failing");

            proxy.on(sql -> true, Fault.error(241, "MEMORY_LIMIT_EXCEEDED", "Memory limit exceeded"));
            eventually(() ->
                    assertThat(dashboard.text("metrics")).contains("mvwatch_server_reachable{server=\"main\"} 0"));
            Trips.runRepair(database, dashboard.view("daily_mv"));
            assertThat(dashboard.text("")).contains("Cannot read main since", "1 view is failing");

            proxy.heal();
            dashboard.awaitStatus("daily_mv", "healthy");
            String view = " missing-rows in " + database.name() + ".daily_mv on main";
            eventually(() -> assertThat(inbox.field("title"))
                    .containsExactly(
                            "mvwatch: [critical]" + view,
                            "mvwatch cannot read main",
                            "mvwatch can read main again",
                            "mvwatch: [resolved]" + view));
        }
    }

    @Test
    void followsNewChangedAndDroppedViewsWhileAnotherHangs(TestDatabase database) throws Exception {
        Trips.create(database);
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            proxy.on(sql -> sql.matches("(?s).*FROM `?" + database.name() + "`?\\.`?daily\\b.*"), Fault.hang());
            try (Agent agent = Dashboard.start(directory, proxy.url(), "include: " + database.name())) {
                Dashboard dashboard = new Dashboard(agent.address());
                dashboard.awaitStatus("daily_mv", "unverified");
                database.execute("""
                        CREATE TABLE notes (n UInt64) ENGINE = MergeTree ORDER BY n;
                        CREATE MATERIALIZED VIEW notes_mv ENGINE = MergeTree ORDER BY n AS SELECT n FROM notes;
                        INSERT INTO notes VALUES (1);
                        """);
                dashboard.awaitStatus("notes_mv", "healthy");
                database.execute("ALTER TABLE notes ADD COLUMN author String");
                eventually(() -> assertThat(
                                dashboard.view("notes_mv").get("findings").toString())
                        .contains("+    `author` String"));
                dashboard.awaitStatus("notes_mv", "healthy");
                assertThat(dashboard.view("daily_mv").get("status").asText()).isEqualTo("unverified");
                database.execute("DROP VIEW notes_mv");
                eventually(() -> assertThat(dashboard.text("metrics"))
                        .contains("daily_mv")
                        .doesNotContain("notes_mv"));
            }
        }
    }

    @Test
    void idleRoundSendsNoQueryForAView(TestDatabase database) throws Exception {
        database.execute("CREATE TABLE notes (n UInt64) ENGINE = MergeTree ORDER BY n");
        IntStream.range(0, 25)
                .forEach(view -> database.execute(
                        "CREATE MATERIALIZED VIEW v" + view + " ENGINE = MergeTree ORDER BY n AS SELECT n FROM notes"));
        database.execute("INSERT INTO notes VALUES (1)");
        try (FaultyProxy proxy = FaultyProxy.before(database);
                Agent agent = Dashboard.start(directory, proxy.url(), "include: " + database.name())) {
            Dashboard dashboard = new Dashboard(agent.address());
            eventually(() -> assertThat(
                            dashboard.json("status").at("/views/healthy").asInt())
                    .isEqualTo(25));
            int rounds = dashboard.json("rounds").get("total").asInt();
            int sent = proxy.queries().size();
            eventually(() ->
                    assertThat(dashboard.json("rounds").get("total").asInt()).isGreaterThanOrEqualTo(rounds + 2));

            assertThat(List.copyOf(proxy.queries()).stream().skip(sent))
                    .hasSizeLessThanOrEqualTo(
                            20 * (dashboard.json("rounds").get("total").asInt() - rounds));
        }
    }

    @Test
    void sendsNoQueryOutsideItsHours(TestDatabase database) throws Exception {
        Trips.create(database);
        ShiftedClock clock = new ShiftedClock();
        LocalTime start = LocalTime.now(clock).plusHours(2).truncatedTo(ChronoUnit.MINUTES);
        String settings = "include: %s\nblind-after: 0s\nhours: {from: '%s', to: '%s'}"
                .formatted(database.name(), start, start.plusHours(1));
        try (FaultyProxy proxy = FaultyProxy.before(database);
                Agent agent =
                        Agent.start(Dashboard.read(Dashboard.configure(directory, proxy.url(), settings)), clock)) {
            Dashboard dashboard = new Dashboard(agent.address());
            assertThat(dashboard.text(""))
                    .contains("main is outside its hours until")
                    .doesNotContain("Cannot read");
            assertThat(dashboard.text("readyz")).isEqualTo("ready\n");
            assertThat(proxy.queries()).isEmpty();

            clock.shift = Duration.ofHours(2);
            dashboard.awaitStatus("daily_mv", "healthy");
            clock.shift = Duration.ofHours(4);
            eventually(
                    () -> assertThat(dashboard.text("metrics")).contains("mvwatch_server_paused{server=\"main\"} 1"));
            dashboard.post("audits", "{\"database\": \"" + database.name() + "\", \"name\": \"daily_mv\"}");
            eventually(
                    () -> assertThat(dashboard.json("audits/1").get("message").asText())
                            .endsWith("is outside its hours."));
            // A query that was on its way when the hours ended may still arrive.
            eventually(() -> {
                int sent = proxy.queries().size();
                Thread.sleep(1500);
                assertThat(proxy.queries()).hasSize(sent);
            });
            assertThat(dashboard.json("status").at("/servers/0/blind").isNull()).isTrue();
            assertThat(dashboard.view("daily_mv").get("status").asText()).isEqualTo("healthy");
        }
    }

    @Test
    void lossOutlivesItsSourceRowsUntilItIsAcceptedWhichAuditHonours(TestDatabase database) throws Exception {
        Trips.create(database);
        Trips.loseRows(database);
        try (Agent agent = Dashboard.start(directory, database.url(), "include: " + database.name())) {
            Dashboard dashboard = new Dashboard(agent.address());
            dashboard.awaitStatus("daily_mv", "failing");
            dashboard.post(
                    "acceptances",
                    "{\"finding\": " + dashboard.view("daily_mv").at("/findings/0/id")
                            + ", \"reason\": \"finance knows\"}");
            StringWriter report = new StringWriter();
            assertThat(Main.run(
                            new PrintWriter(report),
                            new PrintWriter(report),
                            "audit",
                            "--config",
                            directory + "/mvwatch.yaml"))
                    .isZero();
            assertThat(report.toString())
                    .contains("Accepted: missing-rows in 2026-01-03, up to 72 rows and 1 key. Reason: finance knows.");

            dashboard.post("acceptances/1/end", "{}");
            database.execute(
                    "ALTER TABLE trips DROP PARTITION '2026-01-01';\nALTER TABLE trips DROP PARTITION '2026-01-02';\nALTER TABLE trips DROP PARTITION '2026-01-03';");
            eventually(() -> assertThat(
                            dashboard.view("daily_mv").at("/findings/0/expired").asBoolean())
                    .isTrue());
            assertThat(dashboard.view("daily_mv").get("status").asText()).isEqualTo("failing");
        }
    }

    @Test
    void surplusResolvesOnceItIsRemoved(TestDatabase database) throws Exception {
        Trips.create(database);
        database.execute("""
                INSERT INTO daily VALUES ('2026-03-01', 'east', 5);
                CREATE TABLE counts (day Date, dock String, trips UInt64) ENGINE = MergeTree ORDER BY day;
                CREATE MATERIALIZED VIEW counts_rv REFRESH EVERY 1 DAY APPEND TO counts EMPTY AS SELECT today() AS day, dock, count() AS trips FROM trips GROUP BY dock;
                SYSTEM REFRESH VIEW counts_rv;
                SYSTEM WAIT VIEW counts_rv;
                INSERT INTO counts SELECT * FROM counts;
                """);
        try (Agent agent = Dashboard.start(directory, database.url(), "include: " + database.name())) {
            Dashboard dashboard = new Dashboard(agent.address());
            dashboard.awaitStatus("daily_mv", "failing");
            dashboard.awaitStatus("counts_rv", "failing");

            database.execute("ALTER TABLE daily DELETE WHERE day = '2026-03-01' SETTINGS mutations_sync = 2");
            database.execute("OPTIMIZE TABLE counts FINAL DEDUPLICATE");
            dashboard.awaitStatus("daily_mv", "healthy");
            dashboard.awaitStatus("counts_rv", "healthy");
        }
    }

    @Test
    void checkAndAuditSayWhatMatchesNothing(TestDatabase database) throws Exception {
        Trips.create(database);
        String file = Dashboard.configure(directory, database.url(), "include: " + database.name() + "s")
                .toString();
        for (String command : List.of("agent --check", "audit")) {
            StringWriter said = new StringWriter();
            String[] arguments = Stream.concat(Stream.of(command.split(" ")), Stream.of("--config", file))
                    .toArray(String[]::new);
            assertThat(Main.run(new PrintWriter(said), new PrintWriter(said), arguments))
                    .isEqualTo(command.equals("audit") ? 2 : 0);
            assertThat(said.toString())
                    .contains("under include matches no view: did you mean " + database.name() + "?")
                    .doesNotContain("grant");
        }
        assertThat(directory.resolve("data")).doesNotExist();
    }

    @Test
    void readsNoDataWhileTheServerIsBusy(TestDatabase database) throws Exception {
        Trips.create(database);
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            proxy.on(sql -> sql.contains("system.metrics"), Fault.error(159, "TIMEOUT_EXCEEDED", "Timeout exceeded"));
            try (Agent agent = Dashboard.start(directory, proxy.url(), "include: " + database.name())) {
                Dashboard dashboard = new Dashboard(agent.address());
                eventually(
                        () -> assertThat(dashboard.json("rounds").get("total").asInt())
                                .isGreaterThan(2));
                assertThat(dashboard.text("")).contains("main is busy", "has not been compared yet");
                proxy.heal();
                dashboard.awaitStatus("daily_mv", "healthy");
            }
        }
    }

    @Test
    void auditTakesTheSameFile(TestDatabase database) throws Exception {
        Trips.create(database);
        Trips.loseRows(database);
        String accept = "accept: {code: missing-rows, reason: known, from: 2026-01-03, to: 2026-01-04, rows: ";
        Map<String, Integer> exitCodes = Map.of(
                "since: 2026-01-01",
                1,
                "since: 2026-01-04",
                0,
                "ignore: missing-rows",
                0,
                accept + "72}",
                0,
                accept + "71}",
                1,
                "sinse: 2026-01-04",
                2);
        for (Map.Entry<String, Integer> expected : exitCodes.entrySet()) {
            Path file = Dashboard.configure(
                    directory,
                    database.url(),
                    "include: %s\nviews: {match: '*', %s}".formatted(database.name(), expected.getKey()));
            PrintWriter ignored = new PrintWriter(new StringWriter());
            assertThat(Main.run(ignored, ignored, "audit", "--config", file.toString()))
                    .as(expected.getKey())
                    .isEqualTo(expected.getValue());
        }
    }

    @Test
    void keepsSecretsAndHiddenValuesOutOfPagesAndFiles(TestDatabase database) throws Exception {
        Trips.create(database);
        database.execute("""
                INSERT INTO trips VALUES ('2026-01-03 12:00:00', 'private-dock');
                ALTER TABLE daily DELETE WHERE dock = 'private-dock' SETTINGS mutations_sync = 2;
                ALTER TABLE trips MODIFY COMMENT 'copied from https://loader:private-password@source.example/?key=private-key';
                """);
        String settings = "include: %s\nhide-row-values: true\nreports: {name: often, cron: '* * * * *'}"
                .formatted(database.name());
        try (Store store = Store.open(directory.resolve("data"))) {
            new Memories<>(store, "", "start of the schedule", Instant.class).put("often", Instant.EPOCH);
        }
        try (Agent agent = Dashboard.start(directory, database.url(), settings)) {
            Dashboard dashboard = new Dashboard(agent.address());
            eventually(() -> assertThat(dashboard.text("report?id=1"))
                    .contains("missing-rows")
                    .doesNotContain("private-"));
            assertThat(dashboard.text("view?name=daily_mv&database=" + database.name()))
                    .contains("missing-rows")
                    .doesNotContain("private-");
        }
        assertThat(directory.resolve("data/mvwatch.db"))
                .content(ISO_8859_1)
                .contains("source.example")
                .doesNotContain("private-");
    }

    @Test
    void survivesBeingKilledReadsNothingAgainAndStopsOnRequest(TestDatabase database) throws Exception {
        Trips.create(database);
        Trips.loseRows(database);
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            Path configuration = Dashboard.configure(directory, proxy.url(), "include: " + database.name());
            String since;
            try (AgentProcess first = new AgentProcess(configuration)) {
                first.dashboard().awaitStatus("daily_mv", "failing");
                since = first.dashboard()
                        .view("daily_mv")
                        .at("/findings/0/since")
                        .asText();
                StringWriter errors = new StringWriter();
                assertThat(Main.run(
                                new PrintWriter(new StringWriter()),
                                new PrintWriter(errors),
                                "agent",
                                "--config",
                                configuration.toString()))
                        .isEqualTo(2);
                assertThat(errors.toString()).startsWith("mvwatch: Another agent is using");
            }
            try (AgentProcess second = new AgentProcess(configuration)) {
                Dashboard dashboard = second.dashboard();
                JsonNode before = dashboard.json("view?name=daily_mv&database=" + database.name());
                eventually(() -> assertThat(
                                dashboard.view("daily_mv").get("reason").isNull())
                        .isTrue());
                JsonNode after = dashboard.json("view?name=daily_mv&database=" + database.name());
                assertThat(after.at("/findings/0/since").asText()).isEqualTo(since);
                assertThat(after.at("/slices/0/checkedAt").asText())
                        .isNotEmpty()
                        .isEqualTo(before.at("/slices/0/checkedAt").asText());
                assertThat(dashboard
                                .json("findings?state=all&code=missing-rows")
                                .get("total")
                                .asInt())
                        .isOne();

                reloadsOnHangUp(second, configuration);

                proxy.on(sql -> true, Fault.hang());
                int sent = proxy.queries().size();
                eventually(() -> assertThat(proxy.queries()).hasSizeGreaterThan(sent));
                second.process().destroy();
                assertThat(second.process().waitFor(30, TimeUnit.SECONDS)).isTrue();
            }
        }
    }

    private static void reloadsOnHangUp(AgentProcess agent, Path configuration) throws Exception {
        Dashboard dashboard = agent.dashboard();
        try (Inbox inbox = new Inbox()) {
            String good = Files.readString(configuration) + "\nviews: {match: ['*', nowhere], labels: {team: bikes}}\n";
            Files.writeString(configuration, good);
            agent.hangUp();
            eventually(() -> assertThat(dashboard.text("metrics")).contains("team=\"bikes\"", "mvwatch_warnings 1"));

            for (Map.Entry<String, String> bad : Map.of(
                            good + "intervall: 1s",
                            "did you mean interval?",
                            good.replace("port: 0", "port: 1"),
                            "needs a restart")
                    .entrySet()) {
                Files.writeString(configuration, bad.getKey().replace("bikes", "cars"));
                agent.hangUp();
                eventually(() -> assertThat(dashboard.text("")).contains("the old one still holds", bad.getValue()));
                assertThat(dashboard.view("daily_mv").at("/labels/team").asText())
                        .isEqualTo("bikes");
            }

            Files.writeString(
                    configuration,
                    good.replace("labels:", "ignore: missing-rows, labels:") + "receivers: {name: new, webhook: {url: '"
                            + inbox.url() + "'}}");
            agent.hangUp();
            eventually(() -> assertThat(inbox.field("title"))
                    .anyMatch(title -> title.startsWith("mvwatch: [ignored] missing-rows")));
            eventually(() -> assertThat(configuration.resolveSibling("agent.log"))
                    .content()
                    .contains(
                            "The pattern nowhere under views.match matches no view",
                            "closed as ignored: [critical] missing-rows",
                            " to new: mvwatch: [ignored]"));
        }
    }

    @Test
    void auditsTheShardsOfAnEntryAndSaysWhenOneIsGone() throws Exception {
        try (Sandbox one = Sandbox.start();
                Sandbox two = Sandbox.start()) {
            Trips.create(one);
            Trips.create(two);
            Trips.loseRows(two);
            // The default database of a sandbox hides the UUID after which this view's table is named.
            Stream.of(one, two)
                    .forEach(
                            node -> node.execute(
                                    "CREATE MATERIALIZED VIEW docks_mv ENGINE = MergeTree ORDER BY dock POPULATE AS SELECT dock FROM trips"));
            Path file = Dashboard.configure(directory, one.url(), "");
            Files.writeString(
                    file, Files.readString(file).replaceFirst("url: ('.*')", "nodes: [$1, '" + two.url() + "']"));
            try (AgentProcess agent = new AgentProcess(file)) {
                Dashboard dashboard = agent.dashboard();
                dashboard.awaitStatus("daily_mv", "failing");
                dashboard.awaitStatus("docks_mv", "healthy");
                assertThat(dashboard.view("daily_mv").at("/findings/0/summary").asText())
                        .startsWith("On " + two.address().getAuthority());
                two.kill();
                eventually(() -> assertThat(dashboard.text("")).contains("Part of main does not answer"));
                assertThat(dashboard.view("daily_mv").at("/findings/0/held").asBoolean())
                        .isTrue();
            }
        }
    }

    private static final class ShiftedClock extends Clock {
        volatile Duration shift = Duration.ZERO;

        @Override
        public Instant instant() {
            return Instant.now().plus(shift);
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            throw new UnsupportedOperationException();
        }
    }
}
