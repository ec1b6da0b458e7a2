package io.mvwatch.alerting.metrics;

import static io.mvwatch.alerting.Reports.missingRows;
import static io.mvwatch.alerting.Reports.view;
import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.alerting.Watching;
import io.mvwatch.alerting.watch.ViewPolicy;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Verification;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
    @Test
    void followsTheSnapshot(@TempDir Path directory) {
        try (Watching agent = new Watching(directory)) {
            Metrics metrics = new Metrics(agent.watch::snapshot, agent.outbox, Set.of("team"), agent.clock);
            agent.policies.put(Watching.DAILY, new ViewPolicy(Map.of("team", "growth"), Set.of(), List.of(), null));
            agent.round(view("daily_mv", missingRows()), view("odd \"name\"\n"));
            String findings =
                    "mvwatch_view_findings{code=\"missing-rows\",database=\"shop\",server=\"main\",severity=\"critical\","
                            + "silenced=\"%s\",team=\"growth\",view=\"daily_mv\"} 1.0";
            assertThat(metrics.scrape().lines())
                    .contains(
                            "mvwatch_view_status{database=\"shop\",server=\"main\",status=\"failing\",team=\"growth\",view=\"daily_mv\"} 1.0",
                            "mvwatch_view_status{database=\"shop\",server=\"main\",status=\"healthy\",team=\"growth\",view=\"daily_mv\"} 0.0",
                            "mvwatch_view_actual_rows{database=\"shop\",server=\"main\",team=\"growth\",view=\"daily_mv\"} 7.0",
                            "mvwatch_server_reachable{server=\"main\"} 1.0",
                            findings.formatted(false));

            agent.watch.silence(Watching.DAILY, null, Duration.ofHours(1), "backfill");
            assertThat(metrics.scrape().lines())
                    .contains(findings.formatted(true))
                    .doesNotContain(findings.formatted(false));
            agent.clock.advance(Duration.ofHours(1));
            assertThat(metrics.scrape().lines())
                    .contains(findings.formatted(false), "mvwatch_round_age_seconds{server=\"main\"} 3600.0");

            agent.round();
            assertThat(metrics.scrape()).doesNotContain("view=");
        }
    }

    @Test
    void saysWhyAViewIsUnverifiedAndThatAPausedServerIsNotBlind(@TempDir Path directory) {
        try (Watching agent = new Watching(directory)) {
            Metrics metrics = new Metrics(agent.watch::snapshot, agent.outbox, Set.of(), agent.clock);
            agent.round(view("daily_mv", Verification.none(ReasonCode.NOT_STORED, "its source keeps no rows")));
            String series =
                    "mvwatch_view_unverified{database=\"shop\",reason_code=\"not-stored\",server=\"main\",silenced=\"%s\",view=\"daily_mv\"} 1.0";
            assertThat(metrics.scrape().lines())
                    .contains(series.formatted(false), "mvwatch_server_paused{server=\"main\"} 0.0");

            agent.watch.silence(Watching.DAILY, null, Duration.ofHours(1), "known");
            agent.watch.pause(Watching.SERVER, agent.clock.instant().plus(Duration.ofHours(8)));
            assertThat(metrics.scrape())
                    .contains(series.formatted(true), "mvwatch_server_paused{server=\"main\"} 1.0")
                    .doesNotContain("mvwatch_server_reachable");
        }
    }
}
