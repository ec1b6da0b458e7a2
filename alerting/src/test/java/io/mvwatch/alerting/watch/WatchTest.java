package io.mvwatch.alerting.watch;

import static io.mvwatch.alerting.Reports.finding;
import static io.mvwatch.alerting.Reports.missingRows;
import static io.mvwatch.alerting.Reports.report;
import static io.mvwatch.alerting.Reports.verification;
import static io.mvwatch.alerting.Reports.view;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.mvwatch.alerting.Watching;
import io.mvwatch.alerting.drift.DefinitionChange;
import io.mvwatch.alerting.drift.DefinitionHistory;
import io.mvwatch.alerting.history.RoundLog;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.snapshot.OpenFinding;
import io.mvwatch.alerting.snapshot.ServerState;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Memories;
import io.mvwatch.alerting.store.Retention;
import io.mvwatch.alerting.store.StoreException;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewReport;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchTest {
    private Watching agent;

    @BeforeEach
    void open(@TempDir Path directory) {
        agent = new Watching(directory, Watching.idleReceiver());
    }

    @AfterEach
    void close() {
        agent.close();
    }

    @Test
    void findingKeepsItsStartAcrossRoundsAndRestarts() {
        agent.round(view("daily_mv", missingRows()));
        Instant opened = agent.clock.instant();
        agent.round(view("daily_mv", missingRows().withCause("now known")));
        agent.restart();
        assertThat(agent.daily().findings())
                .extracting(OpenFinding::finding, OpenFinding::since, OpenFinding::held)
                .containsExactly(tuple(missingRows().withCause("now known"), opened, true));
        agent.round(view("daily_mv", missingRows()));
        assertThat(agent.daily().findings())
                .extracting(OpenFinding::finding, OpenFinding::since, OpenFinding::held)
                .containsExactly(tuple(missingRows(), opened, false));
    }

    @Test
    void findingThatReturnsAfterAQuietTimeIsANewOne() {
        agent.round(view("daily_mv", missingRows()));
        agent.round(view("daily_mv"));
        Instant resolved = agent.clock.instant();
        assertThat(agent.daily().status()).isEqualTo(Status.HEALTHY);
        agent.quietRounds(view("daily_mv"));
        agent.round(view("daily_mv", missingRows()));
        assertThat(agent.history()).extracting(TrackedFinding::resolvedAt).containsExactly(null, resolved);
    }

    @Test
    void nothingResolvesAndNothingIsHealthyWhileBlind() {
        agent.round(view("daily_mv", missingRows()), view("other_mv"));
        agent.blindRound();
        Instant since = agent.clock.instant();
        agent.blindRound();
        agent.watch.update(Watching.SERVER, new Observation(report(view("daily_mv")), Map.of(), Set.of(), false));
        Snapshot snapshot = agent.watch.snapshot();
        assertThat(snapshot.views()).extracting(WatchedView::status).containsExactly(Status.FAILING, Status.UNVERIFIED);
        assertThat(snapshot.servers().get(0).blind()).isEqualTo(new ServerState.Blindness(since, "Connection refused"));
        assertThat(agent.history())
                .singleElement()
                .extracting(TrackedFinding::resolvedAt)
                .isNull();
    }

    @Test
    void differenceStandsUntilItsSlicesAreComparedAgain() {
        agent.round(view("daily_mv", missingRows()));
        agent.round(view("daily_mv", Verification.none(ReasonCode.NOT_COMPARED_YET, "timed out")));
        assertThat(agent.daily().findings()).singleElement().matches(OpenFinding::held);
        agent.round(view("daily_mv", verification(SliceReport.State.NOT_CHECKED)));
        assertThat(agent.daily().status()).isEqualTo(Status.FAILING);
        agent.round(view("daily_mv"));
        assertThat(agent.daily().findings()).isEmpty();
    }

    @Test
    void findingStandsWhileItsCheckCannotRun() {
        agent.round(view("daily_mv", finding(FindingCode.KAFKA_STALLED, Severity.CRITICAL)));
        Omission denied = new Omission(
                Omission.Kind.CHECK, "consumers", "a grant is missing", List.of(FindingCode.KAFKA_STALLED));
        AuditReport report = new AuditReport(
                "host", "26.7", Instant.EPOCH, Duration.ZERO, List.of(view("daily_mv")), List.of(denied));
        agent.round(new Observation(report, Map.of(), Set.of(), false));
        assertThat(agent.daily().status()).isEqualTo(Status.FAILING);
    }

    @Test
    void findingOfADeadNodeStands() {
        agent.round(view(
                "daily_mv",
                Finding.of(FindingCode.BROKEN_VIEW, Severity.CRITICAL, "detached@two:8123", "Detached", "Attach it")));
        agent.round(new Observation(report(view("daily_mv")), Map.of(), Set.of("two:8123"), false));
        assertThat(agent.daily().status()).isEqualTo(Status.FAILING);
    }

    @Test
    void flawOfAnUnverifiedViewOutlastsOneFailedLook() {
        ViewReport quiet = view("daily_mv", Verification.none(ReasonCode.NOT_COMPARED_YET, "its target is gone"));
        ViewReport broken = quiet.withFindings(List.of(finding(FindingCode.BROKEN_VIEW, Severity.CRITICAL)));
        for (ViewReport seen : List.of(broken, quiet, broken, quiet)) {
            agent.round(seen);
            agent.watch.update(Watching.SERVER, new Observation(report(seen), Map.of(), Set.of(), false));
            assertThat(agent.daily().status()).isEqualTo(Status.FAILING);
        }
        agent.round(quiet);
        assertThat(agent.history())
                .singleElement()
                .extracting(TrackedFinding::resolvedAt)
                .isNotNull();
    }

    @Test
    void ignoringACodeResolvesItsFindings() {
        agent.round(view("daily_mv", missingRows()));
        agent.policies.put(Watching.DAILY, new ViewPolicy(Map.of(), Set.of(FindingCode.MISSING_ROWS), List.of(), null));
        agent.round(view("daily_mv", Verification.none(ReasonCode.NOT_COMPARED_YET, "timed out")));
        assertThat(agent.daily().findings()).isEmpty();
    }

    @Test
    void droppedViewIsForgottenAndItsFindingsResolve() {
        agent.round(view("daily_mv", missingRows()));
        agent.round();
        assertThat(agent.history().get(0).resolvedAt()).isNull();
        agent.round();
        agent.restart();
        assertThat(agent.watch.snapshot().views()).isEmpty();
        assertThat(agent.history().get(0).resolvedAt()).isNotNull();
    }

    @Test
    void changeOfDefinitionIsInfoForADay() {
        defined("CREATE TABLE shop.events (`a` UInt8) ENGINE = Log");
        assertThat(agent.daily().findings()).isEmpty();
        agent.restart();
        String changed = "CREATE TABLE shop.events (`a` UInt8, `b` String) ENGINE = Log";
        defined(changed);
        Finding finding = agent.daily().findings().get(0).finding();
        assertThat(agent.daily().status()).isEqualTo(Status.HEALTHY);
        assertThat(finding.summary()).isEqualTo("The definition of shop.events changed at 2026-03-01T12:02:00Z.");
        assertThat(finding.evidence().facts().get(0).value()).contains("+    `b` String");
        agent.clock.advance(Duration.ofDays(1));
        defined(changed);
        assertThat(agent.daily().findings()).isEmpty();
    }

    @Test
    void harmfulChangeIsAddedToTheFindingThatItCaused() {
        defined("CREATE TABLE shop.events (`a` UInt8) ENGINE = Log");
        defined(
                "CREATE TABLE shop.events (`b` UInt8) ENGINE = Log",
                finding(FindingCode.SCHEMA_DRIFT, Severity.CRITICAL));
        assertThat(agent.daily().report().findings()).singleElement().satisfies(finding -> {
            assertThat(finding.severity()).isEqualTo(Severity.CRITICAL);
            assertThat(finding.evidence().facts().get(0).value()).contains("-    `a` UInt8\n+    `b` UInt8");
        });
    }

    @Test
    void retentionKeepsOpenFindingsAndCurrentDefinitions() {
        defined("CREATE TABLE a", finding(FindingCode.VIEW_ERRORS, Severity.WARNING));
        defined("CREATE TABLE b");
        agent.clock.advance(Duration.ofDays(2));
        defined("CREATE TABLE b", missingRows());
        Retention.deleteBefore(agent.store, agent.clock.instant().plusSeconds(1));
        assertThat(agent.history())
                .extracting(tracked -> tracked.finding().code())
                .containsExactly(FindingCode.MISSING_ROWS);
        assertThat(new RoundLog(agent.store).page(0, 10).total()).isZero();
        defined("CREATE TABLE c");
        assertThat(new DefinitionHistory(agent.store, Watching.SERVER).of(view("daily_mv")))
                .singleElement()
                .extracting(DefinitionChange::diff)
                .isEqualTo(List.of("-CREATE TABLE b", "+CREATE TABLE c"));
    }

    @Test
    void fullDiskShowsSteadilyAndLosesNoFinding() {
        agent.round(view("daily_mv"));
        agent.store.read(sql -> sql.fetch("PRAGMA max_page_count = 1"));
        agent.round(view("daily_mv", missingRows().withCause("x".repeat(100_000))));
        assertThat(agent.watch.snapshot().storeProblem()).contains("is full");
        assertThat(agent.daily().status()).isEqualTo(Status.FAILING);
        agent.quietRounds(view("daily_mv"));

        agent.store.read(sql -> sql.fetch("PRAGMA max_page_count = 100000"));
        agent.watch.update(Watching.SERVER, new Observation(report(view("daily_mv")), Map.of(), Set.of(), false));
        assertThat(agent.watch.snapshot().storeProblem())
                .as("until a round has been saved")
                .isNotNull();
        agent.round(view("daily_mv"));
        assertThat(agent.watch.snapshot().storeProblem()).isNull();
        assertThat(agent.history()).hasSize(1);
        assertThat(agent.announced()).containsExactly("opened 1", "fixed 1");
    }

    @Test
    void failedWriteOfAnotherThreadShowsToo() {
        agent.store.read(sql -> sql.fetch("PRAGMA max_page_count = 1"));
        assertThatThrownBy(() ->
                        new Memories<>(agent.store, "main", "verdict", String.class).put("a", "x".repeat(100_000)))
                .isInstanceOf(StoreException.class);
        agent.round();
        assertThat(agent.watch.snapshot().storeProblem()).contains("is full");
    }

    @Test
    void nothingIsHealthyWhenRoundsStopEndingUnlessTheHoursAreOver() {
        agent.round(view("daily_mv"));
        agent.watch.pause(Watching.SERVER, agent.clock.instant().plus(Duration.ofHours(8)));
        agent.clock.advance(Duration.ofHours(8).plusMinutes(3));
        assertThat(agent.daily().status()).isEqualTo(Status.HEALTHY);
        agent.clock.advance(Duration.ofMinutes(1));
        assertThat(agent.daily().status()).isEqualTo(Status.UNVERIFIED);

        agent.round(view("daily_mv"));
        assertThat(agent.daily().status()).isEqualTo(Status.HEALTHY);
        agent.clock.advance(Duration.ofMinutes(4));
        assertThat(agent.daily().status()).isEqualTo(Status.UNVERIFIED);
    }

    @Test
    void serverThatLeavesTheConfigurationEndsItsFindings() {
        agent.round(view("daily_mv", missingRows()));
        agent.watch.follow(agent.settings("other"));
        assertThat(agent.announced()).containsExactly("opened 1", "unwatched 1");
    }

    @Test
    void changeOfWhiteSpaceIsNone() {
        defined("CREATE TABLE shop.events (`a` UInt8) ENGINE = Log");
        defined("CREATE TABLE shop.events\n(\n    `a` UInt8\n)\nENGINE = Log\n");
        assertThat(agent.daily().findings()).isEmpty();
    }

    private void defined(String source, Finding... findings) {
        agent.round(
                new Observation(report(view("daily_mv", findings)), Map.of("shop.events", source), Set.of(), false));
    }
}
