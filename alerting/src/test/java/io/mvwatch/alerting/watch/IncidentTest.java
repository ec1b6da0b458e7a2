package io.mvwatch.alerting.watch;

import static io.mvwatch.alerting.Reports.daily;
import static io.mvwatch.alerting.Reports.days;
import static io.mvwatch.alerting.Reports.difference;
import static io.mvwatch.alerting.Reports.finding;
import static io.mvwatch.alerting.Reports.view;
import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.alerting.Watching;
import io.mvwatch.alerting.difference.Acceptance;
import io.mvwatch.alerting.difference.DifferingRanges;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.snapshot.OpenFinding;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Pipeline;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.RefreshState;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewKind;
import io.mvwatch.checks.finding.ViewReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Slices are written as {@link io.mvwatch.alerting.Reports#daily} describes. */
class IncidentTest {
    private Watching agent;

    @BeforeEach
    void open(@TempDir Path directory) {
        agent = new Watching(directory, Watching.idleReceiver());
    }

    @AfterEach
    void close() {
        agent.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '=== ='  | resolved
            'x==x='  | resolved
            '=t= ='  | held
            '=== ?'  | held
            '=x= ?'  | held
            '=x= ='  | expired
            '  = ='  | expired
            '=0= ='  | expired
            ''       | expired
            """)
    void resolvesOnlyWhenEveryRangeThatDifferedAgrees(String slices, String outcome) {
        agent.round(daily("=3= 4", missing(2, 5, 7)));
        agent.restart();
        agent.quietRounds(daily(slices));

        assertThat(agent.daily().findings().stream()
                        .map(open -> open.expired() ? "expired" : open.held() ? "held" : "seen")
                        .findFirst()
                        .orElse("resolved"))
                .isEqualTo(outcome);
        assertThat(agent.announced()).hasSize(outcome.equals("resolved") ? 2 : 1);
    }

    @Test
    void remembersTheDaysThatExpiredWhileOthersWereStillReported() {
        agent.round(daily("34=", missing(1, 2, 7)));
        agent.round(daily("x4=", missing(2, 2, 4)));
        agent.round(daily("x=="));
        assertThat(agent.history().get(0).differing()).isEqualTo(new DifferingRanges(List.of(days(1, 1)), true));

        agent.round(daily("x=5", missing(3, 3, 5)));
        assertThat(agent.announced()).as("a new loss beside an expired one").containsExactly("opened 1", "opened 2");
    }

    @Test
    void expiredFindingOffersNoRepair() {
        agent.round(daily("3=", missing(1, 1, 3).withRepair("Run it", List.of("DELETE"), "mvwatch repair")));
        agent.round(daily("?="));
        assertThat(agent.history().get(0).finding().repair()).containsExactly("DELETE");

        agent.round(daily("x="));
        assertThat(agent.history().get(0).finding())
                .extracting(Finding::repair, Finding::repairCommand)
                .containsExactly(List.of(), null);
    }

    @ParameterizedTest
    @CsvSource({"SURPLUS_ROWS, HEALTHY", "MISSING_ROWS, FAILING"})
    void dayThatNeitherTableHoldsDisprovesOnlyASurplus(FindingCode code, Status status) {
        agent.round(daily("==3", difference(code, days(3, 3), 3)));
        agent.round(daily("=="));

        assertThat(agent.daily().status()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({"'= =', HEALTHY", "'  =', FAILING"})
    void finerSlicesMayLeaveOutTimeWithoutRows(String slices, Status status) {
        SliceReport twoDays = new SliceReport(days(2, 3), SliceReport.State.DIFFERS, 10, 10, 7, null, List.of());
        agent.round(view(
                "daily_mv",
                new Verification(Method.SERVER, null, null, null, 1, 1, 10, null, List.of(twoDays), List.of()),
                missing(2, 3, 3)));
        agent.round(daily(slices));

        assertThat(agent.daily().status()).isEqualTo(status);
    }

    @Test
    void comparisonThatRanOutOfTimeExpiresNothing() {
        agent.round(daily("3=", missing(1, 1, 3)));
        agent.round(view("daily_mv", Verification.none(ReasonCode.LIMIT, "the time ran out")));

        assertThat(agent.daily().findings()).singleElement().matches(open -> open.held() && !open.expired());
    }

    @Test
    void sinceEndsAFindingOnlyIfAllOfItLiesBefore() {
        agent.round(daily("34=", missing(1, 2, 7)));
        agent.policies.put(
                Watching.DAILY,
                new ViewPolicy(Map.of(), Set.of(), List.of(), days(2, 2).from()));
        agent.round(daily("x?="));
        assertThat(agent.daily().status()).isEqualTo(Status.FAILING);

        agent.round(daily("x=="));
        assertThat(agent.announced()).containsExactly("opened 1", "ignored 1");
    }

    @Test
    void slicesOfAWithdrawnVerificationResolveNothing() {
        agent.round(daily("3=", missing(1, 1, 3)));
        ViewReport agreeing = daily("==");
        agent.round(agreeing.withVerification(
                agreeing.verification().withReason(ReasonCode.ACCESS, "a policy hides rows")));
        assertThat(agent.daily().status()).isEqualTo(Status.FAILING);
        agent.round(agreeing.withVerification(agreeing.verification().withReason(ReasonCode.UNSETTLED, "today moves")));
        assertThat(agent.daily().findings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    EVERY 1 DAY        | MISSING_ROWS | '=x' |                | HEALTHY
                    EVERY 1 DAY        | MISSING_ROWS | ''   |                | HEALTHY
                    EVERY 1 DAY        | MISSING_ROWS | '=x' | NO_ROWS        | FAILING
                    EVERY 1 DAY        | MISSING_ROWS | '==' | NOT_REPEATABLE | FAILING
                    EVERY 1 DAY APPEND | SURPLUS_ROWS | 'tt' |                | HEALTHY
                    EVERY 1 DAY APPEND | SURPLUS_ROWS | '  t'|                | FAILING
                    EVERY 1 DAY APPEND | MISSING_ROWS | 'tt' |                | FAILING
                    """)
    void refreshableViewResolvesOnlyByEvidence(
            String schedule, FindingCode code, String slices, ReasonCode doubt, Status status) {
        Pipeline pipeline =
                new Pipeline(ViewKind.REFRESHABLE, List.of(), List.of(), List.of(), null, null, "", null, List.of());
        Verification counted = new Verification(
                Method.NONE,
                null,
                null,
                null,
                0,
                1,
                0,
                null,
                daily(slices).verification().slices(),
                List.of());
        ViewReport view = new ViewReport(
                "shop",
                "daily_mv",
                pipeline,
                counted,
                List.of(),
                List.of(),
                null,
                new RefreshState(schedule, "Scheduled", null, null, null, null, false));
        agent.round(view.withFindings(List.of(difference(code, days(2, 2), 3))));
        agent.round(doubt == null ? view : view.withVerification(counted.withReason(doubt, "unknown")));

        assertThat(agent.daily().status()).isEqualTo(status);
    }

    @Test
    void oneFaultIsOneIncidentWhateverItsCodeAndRange() {
        Finding values = difference(FindingCode.VALUE_MISMATCH, days(2, 2), 4);
        Finding surplus = difference(FindingCode.SURPLUS_ROWS, days(2, 2), 4);
        agent.round(daily("=4=", values));
        agent.watch.silence(Watching.DAILY, FindingCode.VALUE_MISMATCH, Duration.ofDays(1), "known");
        agent.quietRounds(daily("=4=", surplus));
        TrackedFinding tracked = agent.daily().findings().get(0).tracked();
        assertThat(List.of(tracked.finding().code(), tracked.alertCode()))
                .containsExactly(FindingCode.SURPLUS_ROWS, FindingCode.VALUE_MISMATCH);
        assertThat(agent.watch.snapshot().silenceOf(tracked, agent.clock.instant()))
                .isNotNull();
        agent.watch.endSilence(1);

        agent.quietRounds(daily("=4=", surplus, values));
        agent.quietRounds(daily("=4=", values));
        agent.quietRounds(daily("=?4", difference(FindingCode.VALUE_MISMATCH, days(3, 3), 4)));
        assertThat(agent.daily().findings()).hasSize(1);
        agent.quietRounds(daily("==="));
        assertThat(agent.announced()).containsExactly("opened 1", "fixed 1");
    }

    @Test
    void detachedViewAndTheRowsThatItMissedAreOneIncident() {
        agent.round(daily("", difference(FindingCode.BROKEN_VIEW, days(2, 4), 7), missing(2, 4, 7)));
        agent.quietRounds(daily("=3 4", missing(2, 4, 7)));
        assertThat(agent.daily().findings())
                .extracting(open -> open.tracked().alertCode())
                .containsExactly(FindingCode.MISSING_ROWS);
        agent.quietRounds(daily("== ="));
        assertThat(agent.announced()).containsExactly("opened 1", "fixed 1");
    }

    @Test
    void differenceOfAnotherKindElsewhereIsNews() {
        agent.round(daily("3==", missing(1, 1, 3)));
        agent.round(daily("3=4", missing(1, 1, 3), difference(FindingCode.SURPLUS_ROWS, days(3, 3), 4)));
        assertThat(agent.announced()).containsExactly("opened 1", "opened 2");
    }

    @Test
    void sameLossOnAnotherNodeIsNews() {
        Finding[] onNodes = Stream.of("@one", "@two")
                .map(node -> Finding.of(FindingCode.MISSING_ROWS, Severity.CRITICAL, node, "Lost", "Load")
                        .withEvidence(missing(1, 1, 3).evidence()))
                .toArray(Finding[]::new);
        agent.round(daily("3=", onNodes[0]));
        agent.round(daily("6=", onNodes));

        assertThat(agent.announced()).containsExactly("opened 1", "opened 2");
    }

    @Test
    void flappingIsDampedAndMoreSoTheSecondTime() {
        ViewReport lagging = view("daily_mv", finding(FindingCode.KAFKA_LAG, Severity.WARNING));
        for (int flap = 0; flap < 3; flap++) {
            agent.round(lagging);
            agent.round(view("daily_mv"));
            agent.restart();
        }
        assertThat(agent.announced()).containsExactly("opened 1");
        for (int flap = 0; flap < 3; flap++) {
            agent.quietRounds(view("daily_mv"));
            agent.round(lagging);
        }
        assertThat(agent.announced()).containsExactly("opened 1", "fixed 1", "opened 2");
        IntStream.range(0, 21).forEach(round -> agent.round(view("daily_mv")));
        assertThat(agent.announced()).endsWith("opened 2", "fixed 2");
    }

    @Test
    void acceptanceClosesAFindingAndANewDifferenceStillAlerts() {
        agent.round(daily("3==4", missing(1, 4, 7)));
        TrackedFinding seen = agent.daily().findings().get(0).tracked();
        assertThat(agent.watch.accept(seen.seenAs(missing(1, 4, 6), seen.differing()), "outdated"))
                .isEmpty();
        assertThat(agent.watch.accept(seen, "known")).isPresent();
        agent.restart();
        agent.round(daily("3==4", missing(1, 4, 7)));
        assertThat(agent.daily().status()).isEqualTo(Status.HEALTHY);
        assertThat(agent.daily().accepted()).extracting(Omission::why).containsExactly("known");

        agent.round(daily("x1=4", missing(2, 4, 5)));
        assertThat(agent.announced()).containsExactly("opened 1", "accepted 1", "opened 2");
    }

    @Test
    void acceptanceEndsWithItsDifference() {
        agent.round(daily("3=", missing(1, 1, 3)));
        agent.watch.accept(agent.daily().findings().get(0).tracked(), "known");
        agent.round(daily("=="));
        assertThat(agent.watch.snapshot().acceptances()).isEmpty();
        agent.round(daily("2=", missing(1, 1, 2)));
        assertThat(agent.daily().status()).isEqualTo(Status.FAILING);
    }

    @Test
    void expiredFindingCanBeAcceptedTakenBackAndAcceptedInTheConfiguration() {
        agent.round(daily("3=", missing(1, 1, 3)));
        agent.round(daily("x="));
        int id = agent.watch
                .accept(agent.daily().findings().get(0).tracked(), "gone")
                .orElseThrow()
                .id();
        agent.round(daily("x="));
        assertThat(agent.daily().status()).isEqualTo(Status.HEALTHY);

        assertThat(agent.watch.endAcceptance(id)).isTrue();
        agent.round(daily("x="));
        assertThat(agent.daily().findings()).singleElement().matches(OpenFinding::expired);

        Acceptance configured =
                new Acceptance(FindingCode.MISSING_ROWS, null, days(1, 1), 3L, null, List.of(), List.of(), "gone");
        agent.policies.put(Watching.DAILY, new ViewPolicy(Map.of(), Set.of(), List.of(configured), null));
        agent.round(daily("x="));
        assertThat(agent.announced()).containsExactly("opened 1", "accepted 1", "opened 2", "accepted 2");
    }

    private static Finding missing(int firstDay, int lastDay, long rows) {
        return difference(FindingCode.MISSING_ROWS, days(firstDay, lastDay), rows);
    }
}
