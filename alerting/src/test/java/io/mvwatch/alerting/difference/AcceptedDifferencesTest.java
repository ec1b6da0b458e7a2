package io.mvwatch.alerting.difference;

import static io.mvwatch.alerting.Reports.daily;
import static io.mvwatch.alerting.Reports.days;
import static io.mvwatch.alerting.Reports.difference;
import static io.mvwatch.alerting.Reports.report;
import static io.mvwatch.alerting.Reports.view;
import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.ViewReport;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcceptedDifferencesTest {
    /** An acceptance is written as first day, last day and rows. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 2 3          | =3=== | MISSING_ROWS | 2 | 2 | 3 | true
            2 2 3          | =2=== | POPULATE_GAP | 2 | 2 | 2 | true
            2 2 3          | =4=== | MISSING_ROWS | 2 | 2 | 4 | false
            2 2 3          | =3=== | SURPLUS_ROWS | 2 | 2 | 3 | false
            2 2 9          | =31== | MISSING_ROWS | 2 | 3 | 4 | false
            2 2 3; 4 4 2   | =3=2= | MISSING_ROWS | 2 | 4 | 5 | true
            2 2 3; 4 4 2   | =212= | MISSING_ROWS | 2 | 4 | 5 | false
            2 2 3; 2 4 5   | =3=5= | MISSING_ROWS | 2 | 4 | 8 | false
            """)
    void coversThatRangeAndThatSize(
            String accepted, String slices, FindingCode code, int first, int last, long rows, boolean covered) {
        List<Acceptance> acceptances = Stream.of(accepted.split("; "))
                .map(text -> Stream.of(text.split(" ")).map(Integer::parseInt).toList())
                .map(numbers -> loss(days(numbers.get(0), numbers.get(1)), numbers.get(2)))
                .toList();
        ViewReport view =
                new AcceptedDifferences(acceptances).applyTo(daily(slices, difference(code, days(first, last), rows)));

        assertThat(view.status()).isEqualTo(covered ? Status.HEALTHY : Status.FAILING);
        assertThat(view.verification().leftOut()).hasSameSizeAs(acceptances);
    }

    @Test
    void acceptanceWithoutARangeCoversNoRange() {
        AcceptedDifferences accepted = new AcceptedDifferences(List.of(loss(null, 9)));
        assertThat(accepted.applyTo(daily("3", difference(FindingCode.MISSING_ROWS, days(1, 1), 3)))
                        .findings())
                .hasSize(1);
        assertThat(accepted.applyTo(daily("", difference(FindingCode.MISSING_ROWS, null, 3)))
                        .findings())
                .isEmpty();
    }

    @Test
    void nodesShareTheSize() {
        Evidence evidence = difference(FindingCode.MISSING_ROWS, days(1, 1), 3).evidence();
        Finding[] onNodes = Stream.of("@one", "@two")
                .map(node -> Finding.of(FindingCode.MISSING_ROWS, Severity.CRITICAL, node, "Lost", "Load")
                        .withEvidence(evidence))
                .toArray(Finding[]::new);
        assertThat(new AcceptedDifferences(List.of(loss(days(1, 1), 3)))
                        .applyTo(daily("6", onNodes))
                        .findings())
                .hasSize(2);
        assertThat(new AcceptedDifferences(List.of(loss(days(1, 1), 6)))
                        .applyTo(daily("6", onNodes))
                        .findings())
                .isEmpty();
    }

    @Test
    void acceptedViewNoLongerFailsUpstream() {
        AuditReport report = report(
                daily("3", difference(FindingCode.MISSING_ROWS, days(1, 1), 3)),
                view("monthly_mv").withFailingUpstream(List.of("shop.daily_mv", "shop.other_mv")));
        assertThat(AcceptedDifferences.applyTo(report, view -> List.of(loss(days(1, 1), 3)))
                        .views())
                .flatMap(ViewReport::failingUpstream)
                .containsExactly("shop.other_mv");
    }

    private static Acceptance loss(TimeRange range, long rows) {
        return new Acceptance(FindingCode.MISSING_ROWS, null, range, rows, null, List.of(), List.of(), "known");
    }
}
