package io.mvwatch.agent.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.mvwatch.alerting.notify.Channel;
import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.finding.FindingCode;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
    private static final String URL = "url: http://localhost:8123\n";
    private static final Path EXAMPLE = Path.of("../config/mvwatch.example.yaml");
    private static final AgentConfiguration.Overrides NO_FLAGS =
            new AgentConfiguration.Overrides(new ServerEntry.Overrides(null, null, null), null, null, null);

    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            intervall: 1m                                  | line 2: intervall is not a setting: did you mean interval?
            data_dir: x                                    | did you mean data-dir?
            audit:\\n  method: auto\\n  bugdet: 5          | line 4: audit.bugdet is not a setting: did you mean budget?
            interval: 60                                   | line 2: interval is not valid: write a number and a unit
            interval: 0s                                   | interval must be at least 1s
            interval: 1m\\ninterval: 2m                    | line 3: interval is given twice
            audit: {budget: -1}                            | audit.budget must be a whole number
            audit: {daily-share: 5%}                       | audit.daily-share must be a number from 0 to 1
            audit: {totals-time: 0s}                       | audit.totals-time must be at least 1s
            audit: fast                                    | audit must hold lines of the form key: value
            views: [{match: a, ignore: [stale_join]}]      | did you mean stale-join?
            views: [{match: a, since: 01/02/2026}]         | is not a time such as 2026-01-31
            views: [{match: a, labels: {view: x}}]         | is a label that the metrics already have
            views: [{since: 2026-01-01}]                   | views.match is required
            include: *.orders_mv                           | put a value that begins with * in quotes
            views: {match: a, accept: {code: stale-join}}  | other codes go under ignore
            views: {match: a, accept: {code: missing-rows, reason: a}} | needs rows or keys
            views: {match: a, accept: {code: missing-rows, rows: 1}}   | views.accept.reason is required
            views: {match: a, accept: {code: missing-rows, rows: 1, reason: a, from: 2026-01-03, to: 2026-01-03}} | for one day, give the next
            hours: {from: 8am}                             | hours.from must be a time of day
            hours: {days: mon-fri}                         | must be a list of days
            receivers: {name: a, slack: {url: 'http://a/'}, proxy: 'me:hunter2@proxy'} | receivers.proxy must be like
            web: {listen: 0.0.0.0}                         | web.listen opens the dashboard to other machines
            web: {token: ''}                               | web.token is empty
            web: {tls: {certificate: a.pem, key: b.pem}}   | a.pem, which is not a readable file
            password: {env: UNSET}                         | needs the environment variable UNSET
            password: ${PASSWORD}                          | is not expanded: write {env: PASSWORD}
            password: !hunter2                             | needs quotes
            password: *hunter2                             | line 2 is not valid YAML
            password: a: hunter2                           | line 2 is not valid YAML
            web:\\n\\tport: 1                              | line 3 is not valid YAML
            servers: [{url: 'http://a:8123'}]              | line 1: url cannot stand beside servers
            receivers: [{name: a, slack: {url: hunter2}}]  | must be a URL that begins with http
            receivers: [{name: a}]                         | needs exactly one of webhook, slack and email
            reports: [{name: a, cron: 0 8 * *}]            | reports.cron is not valid
            reports: [{name: a, cron: 0 8 31 2 *}]         | reports.cron names a day that never comes
            reports: [{name: a, cron: 0 8 * * *, time-zone: Europe/Berln}] | did you mean Europe/Berlin?
            reports: [{name: a, cron: 0 8 * * *, receivers: [b]}]          | reports.receivers cannot be b
            """)
    void refusesWithTheLineAndTheMend(String yaml, String message) {
        assertThatThrownBy(() -> read(URL + yaml.translateEscapes()))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void exampleShowsTheDefaults() throws IOException {
        AgentConfiguration example = AgentConfiguration.read(ConfigurationFile.read(EXAMPLE, environment), NO_FLAGS);
        assertThat(example)
                .usingRecursiveComparison()
                .ignoringFields("audits.views", "audits.options.wanted", "audits.servers.nodes.user")
                .withEqualsForType(InetAddress::equals, InetAddress.class)
                .withEqualsForType(Path::equals, Path.class)
                .isEqualTo(read(URL));
    }

    @Test
    void exampleIsValidWithEverythingSwitchedOn() throws IOException {
        String yaml = Files.readString(EXAMPLE)
                .replaceAll("(?m)^(url|user|#password|#tls):.*", "")
                .replaceAll("(?m)^#(?=\\w|  )", "");
        Pattern.compile("env: (\\w+)")
                .matcher(yaml)
                .results()
                .forEach(name -> environment.put(name.group(1), "https://hunter2.example/"));
        AgentConfiguration all = read(yaml);
        assertThat(all.audits().servers())
                .extracting(ServerEntry::name, server -> server.nodes().size(), ServerEntry::cluster)
                .containsExactly(tuple("analytics", 2, null), tuple("logs", 1, "main"));
        assertThat(((Channel.Email) all.receivers().get(2).channel()).port()).isEqualTo(587);
        assertThat(all.audits().views().of("logs", "shop.daily_mv"))
                .isEqualTo(new ViewRules.Overrides(
                        Instant.parse("2026-01-01T00:00:00Z"),
                        1e-6,
                        true,
                        Set.of(FindingCode.STALE_JOIN),
                        Map.of("team", "checkout"),
                        List.of()));
        assertThat(all.toString()).doesNotContain("hunter2");
        assertThatThrownBy(() -> all.audits().server(null))
                .hasMessage("Choose a server with --server: analytics, logs.");
    }

    @Test
    void historyLimitsReachTheAuditsOfEachServer() throws IOException {
        AuditConfiguration audits =
                read(URL + "audit: {totals-time: 10m, daily-share: 0.25}").audits();

        assertThat(audits.optionsFor(audits.server(null)).history())
                .isEqualTo(new AuditOptions.History(Duration.ofMinutes(10), 0.25));
    }

    @Test
    void composeStacksFileIsValid() {
        environment.put("CLICKHOUSE_PASSWORD", "secret");
        assertThat(AgentConfiguration.read(
                                ConfigurationFile.read(Path.of("../docker/mvwatch.yaml"), environment), NO_FLAGS)
                        .web()
                        .port())
                .isEqualTo(9364);
    }

    @Test
    void readsFilesAsWindowsSavesThem() throws IOException {
        Files.writeString(directory.resolve("secret"), "pass word\r\n");
        Path file = Files.writeString(
                directory.resolve("a.yaml"),
                "\uFEFF" + (URL + "user: jörg\npassword: {file: secret}\n").replace("\n", "\r\n"),
                StandardCharsets.UTF_16LE);
        ConnectionSettings node = AgentConfiguration.read(ConfigurationFile.read(file, environment), NO_FLAGS)
                .audits()
                .server(null)
                .nodes()
                .get(0);
        assertThat(List.of(node.user(), node.password())).containsExactly("jörg", "pass word");
    }

    @Test
    void flagsWinAndAuditNeedsNoneOfTheAgentsSecrets() throws IOException {
        environment.put("CLICKHOUSE_PASSWORD", "from the environment");
        ConfigurationFile file = ConfigurationFile.read(
                Files.writeString(directory.resolve("a.yaml"), URL + "user: a\nweb: {token: {env: UNSET}}"),
                environment);
        ConnectionSettings node = AuditConfiguration.read(
                        file, new ServerEntry.Overrides("http://localhost:1", "b", null))
                .server(null)
                .nodes()
                .get(0);
        assertThat(node)
                .hasToString("b at localhost:1")
                .extracting(ConnectionSettings::password)
                .isEqualTo("from the environment");
    }

    @Test
    void patternsNameDatabasesOrViews() throws IOException {
        ViewRules views = read(URL + "include: [shop, 'logs_*.raw(1)']\nexclude: '*.tmp_*'")
                .audits()
                .views();
        assertThat(Stream.of("shop.a", "shop.tmp_a", "shop2.a", "logs_eu.raw(1)", "logs_eu.raw1")
                        .filter(views::wants))
                .containsExactly("shop.a", "logs_eu.raw(1)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {days: [Mon, friday], from: 8:00, to: 18:00, time-zone: Europe/Berlin} | 2026-03-27T16:59:59Z |
            {days: [Mon, friday], from: 8:00, to: 18:00, time-zone: Europe/Berlin} | 2026-03-27T17:00:00Z | 2026-03-30T06:00:00Z
            {days: fri, from: 22:00, to: 02:00}                                    | 2026-03-28T01:00:00Z |
            {days: fri, from: 22:00, to: 02:00}                                    | 2026-03-28T02:00:00Z | 2026-04-03T22:00:00Z
            [{from: 06:00, to: 07:00}, {from: 20:00, to: 24:00}]                   | 2026-03-28T08:00:00Z | 2026-03-28T20:00:00Z
            {server: other, days: mon}                                             | 2026-03-28T08:00:00Z |
            """)
    void hoursSayWhenTheNextWindowBegins(String hours, Instant now, Instant next) throws IOException {
        AgentConfiguration configuration =
                read("servers: [{name: main, url: 'http://a:1'}, {name: other, url: 'http://b:1'}]\nhours: " + hours);
        assertThat(configuration.hoursOf("main").pausedUntil(now)).isEqualTo(Optional.ofNullable(next));
    }

    @Test
    void warnsOfWhatMatchesNothing() throws IOException {
        AgentConfiguration configuration = read(URL + """
                include: [cdc, marts]
                exclude: mart.tmp_*
                views: [{match: cdc.ordrs_mv, labels: {team: a}}, {match: cdc, labels: {team: growth}}]
                receivers:
                  - {name: right, slack: {url: 'http://a/'}, labels: {team: growth}}
                  - {name: wrong, slack: {url: 'http://a/'}, labels: {team: grwoth}}
                """);
        String receiver =
                "The receiver wrong will hear of no finding, since no audited view has the labels {team=grwoth}.";
        assertThat(configuration.warnings(Map.of())).containsExactly(receiver);
        assertThat(configuration.warnings(Map.of("localhost:8123", List.of("cdc.orders_mv", "mart.daily_mv"))))
                .containsExactly(
                        "The pattern marts under include matches no view: did you mean mart?",
                        "The pattern mart.tmp_* under exclude matches no view.",
                        "The pattern cdc.ordrs_mv under views.match matches no view: did you mean cdc.orders_mv?",
                        receiver);
    }

    @Test
    void grantsCoverEverySystemTableThatTheChecksRead() throws IOException {
        // ClickHouse lets every user read these, and shows each only what it has been granted.
        Set<String> readable = new HashSet<>(Set.of(
                "system.tables",
                "system.columns",
                "system.databases",
                "system.functions",
                "system.settings",
                "system.table_engines",
                "system.one"));
        Pattern table = Pattern.compile("system\\.[a-z_]+");
        table.matcher(Files.readString(Path.of("../config/grants.sql")))
                .results()
                .forEach(match -> readable.add(match.group()));
        try (Stream<Path> files = Files.walk(Path.of("../checks/src/main"))) {
            for (Path source : files.filter(Files::isRegularFile).toList()) {
                assertThat(table.matcher(Files.readString(source)).results().map(MatchResult::group))
                        .as("%s", source)
                        .isSubsetOf(readable);
            }
        }
    }

    private AgentConfiguration read(String yaml) throws IOException {
        return AgentConfiguration.read(
                ConfigurationFile.read(Files.writeString(directory.resolve("mvwatch.yaml"), yaml), environment),
                NO_FLAGS);
    }
}
