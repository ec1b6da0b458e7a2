package io.mvwatch.agent.service;

import static io.mvwatch.agent.service.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mvwatch.alerting.metrics.Metrics;
import io.mvwatch.alerting.notify.Channel;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.alerting.notify.Receiver;
import io.mvwatch.alerting.notify.Secret;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.store.Json;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.ConsumerState;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Pipeline;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.RefreshState;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewKind;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class RulesTest {
    private static final Path RULES = Path.of("../rules").toAbsolutePath().normalize();

    @TempDir
    Path directory;

    @Test
    void rulesPassTheirTestsAndTheComposeStackLoadsThem() throws Exception {
        Programs.run(
                "promtool", "test", "rules", RULES.resolve("alerts.test.yaml").toString());
        Programs.run("promtool", "check", "config", "../docker/prometheus.yaml");
    }

    @Test
    void everyCodeHasAnAlertAndEveryRunbookLinkATarget() throws IOException {
        String rules = Files.readString(RULES.resolve("alerts.yaml"));
        List<String> codes =
                Arrays.stream(FindingCode.values()).map(FindingCode::label).toList();
        assertThat(matches("\\bcode=~?\"([^\"]+)\"", rules).flatMap(family -> Stream.of(family.split("\\|"))))
                .containsExactlyInAnyOrderElementsOf(codes);
        assertThat(headings("findings.md")).containsAll(codes);
        assertThat(headings("alerts.md"))
                .containsAll(matches("alerts\\.md#(\\w+)", rules).toList());
        assertThat(matches("(runbook_url)", rules))
                .hasSameSizeAs(matches("- alert: (\\w+)", rules).toList());
    }

    @Test
    void everyMetricOfTheRulesTheDashboardAndTheDocsIsExported() throws Exception {
        Instant now = Instant.now();
        ViewReport view = new ViewReport(
                "shop",
                "daily_mv",
                new Pipeline(ViewKind.QUEUE, List.of(), List.of(), List.of(), null, null, "", null, List.of()),
                new Verification(
                        Method.SERVER,
                        "it moves",
                        ReasonCode.UNSETTLED,
                        "Wait",
                        1,
                        1,
                        1,
                        now,
                        List.of(new SliceReport(null, SliceReport.State.AGREES, 1, 1, 1, now, List.of())),
                        List.of(new Omission(Omission.Kind.ACCEPTED, "a loss", "known"))),
                List.of(Finding.of(FindingCode.KAFKA_LAG, Severity.WARNING, "", "Behind", "Add consumers")),
                List.of(),
                new ConsumerState(
                        "shop.queue", 1, 1, now, now, List.of(new ConsumerState.Partition("clicks", 0, 1L, 1L))),
                new RefreshState("EVERY 1 HOUR", "Scheduled", now, now, 1L, now, false));
        Snapshot snapshot = Snapshot.of(new AuditReport("main", "26.7", now, Duration.ZERO, List.of(view), List.of()));
        try (Store store = Store.open(directory)) {
            Receiver receiver =
                    new Receiver("team", new Channel.Slack(new Secret("unused")), Severity.WARNING, Map.of(), null);
            Metrics metrics =
                    new Metrics(() -> snapshot, new Outbox(store, List.of(receiver)), Set.of(), Clock.systemUTC());
            metrics.countRowsRead("main", this, test -> 1);
            Set<String> exported =
                    matches("(?m)^(mvwatch_\\w+)", metrics.scrape()).collect(toSet());
            for (String file : List.of("alerts.yaml", "grafana-dashboard.json")) {
                assertThat(matches("(mvwatch_(?!docs)\\w+)", Files.readString(RULES.resolve(file))))
                        .isNotEmpty()
                        .isSubsetOf(exported);
            }
            assertThat(matches("(?m)^\\| `(mvwatch_\\w+)", Files.readString(Path.of("../docs/alerts.md"))))
                    .containsExactlyInAnyOrderElementsOf(exported);
        }
    }

    @Test
    void brokenViewReachesItsTeamThroughAlertmanagerUnlessItIsSilenced(TestDatabase database) throws Exception {
        Trips.create(database);
        String settings = "include: %s\nviews: {match: '*.daily_mv', labels: {team: bikes}}".formatted(database.name());
        try (Inbox inbox = new Inbox();
                Agent agent = Dashboard.start(directory, database.url(), settings);
                Monitoring monitoring = new Monitoring(
                        directory, RULES.resolve("alerts.yaml"), agent.address(), "bikes", inbox.url())) {
            Dashboard server = monitoring.prometheus();
            eventually(() -> assertThat(query(server, "mvwatch_view_status{status='healthy', team='bikes'} == 1")
                            .at("/data/result"))
                    .hasSize(1));
            assertThat(query(server, "ALERTS{alertstate='firing'}").at("/data/result"))
                    .isEmpty();

            String silence =
                    monitoring.amtool("silence", "add", "--author=test", "--comment=backfill", "view=daily_mv");
            Trips.loseRows(database);
            eventually(() -> assertThat(monitoring.amtool("alert", "query", "--silenced"))
                    .contains("MvwatchRowsMissing"));
            assertThat(inbox.messages).isEmpty();

            monitoring.amtool("silence", "expire", silence);
            eventually(() -> assertThat(inbox.field("status")).containsExactly("firing"));
            assertThat(inbox.messages.get(0).get("commonLabels").toString())
                    .contains(
                            "\"alertname\":\"MvwatchRowsMissing\"",
                            "\"view\":\"daily_mv\"",
                            "\"severity\":\"critical\"");

            new Dashboard(agent.address())
                    .post(
                            "silences",
                            "{\"database\": \"" + database.name()
                                    + "\", \"name\": \"daily_mv\", \"minutes\": 5, \"reason\": \"backfill\"}");
            eventually(() -> assertThat(inbox.field("status")).containsExactly("firing", "resolved"));

            for (String expression : Json.read(
                            Files.readString(RULES.resolve("grafana-dashboard.json")), JsonNode.class)
                    .findValuesAsText("expr")) {
                String filled = expression.replace("$__rate_interval", "1m").replaceAll("\\$\\w+", ".*");
                assertThat(query(server, filled).get("status").asText())
                        .as(filled)
                        .isEqualTo("success");
            }
        }
    }

    private static JsonNode query(Dashboard prometheus, String expression) throws Exception {
        return prometheus.json("query?query=" + URLEncoder.encode(expression, UTF_8));
    }

    private static List<String> headings(String page) throws IOException {
        return matches("(?m)^#+ `?([\\w-]+)`?$", Files.readString(Path.of("../docs", page)))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }

    private static Stream<String> matches(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
    }
}
