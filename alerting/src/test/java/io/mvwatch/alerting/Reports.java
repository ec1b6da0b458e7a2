package io.mvwatch.alerting;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Pipeline;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewKind;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Audit results to feed to the history. */
public final class Reports {
    public static final TimeRange DAY =
            new TimeRange(Instant.parse("2026-01-01T00:00:00Z"), Instant.parse("2026-01-02T00:00:00Z"));

    private Reports() {}

    public static Finding finding(FindingCode code, Severity severity) {
        return Finding.of(code, severity, "", "Something is " + code.label(), "Mend it");
    }

    public static Finding missingRows() {
        Difference difference =
                new Difference(DAY, 1, 3L, List.of(), new TextTable(List.of("day"), List.of(List.of("2026-01-01"))));
        return finding(FindingCode.MISSING_ROWS, Severity.CRITICAL)
                .withEvidence(new Evidence(List.of(Evidence.Fact.of("rows", 3)), difference, null, "SELECT 1"));
    }

    public static Verification verification(SliceReport.State state) {
        return new Verification(
                Method.SERVER,
                null,
                null,
                null,
                1,
                1,
                10,
                DAY.to(),
                List.of(new SliceReport(DAY, state, 10, 10, 7, DAY.to(), List.of())),
                List.of());
    }

    public static ViewReport view(String name, Finding... findings) {
        return view(name, verification(SliceReport.State.AGREES), findings);
    }

    public static ViewReport view(String name, Verification verification, Finding... findings) {
        Pipeline pipeline = new Pipeline(
                ViewKind.INCREMENTAL,
                List.of("shop.events"),
                List.of(),
                List.of(),
                "shop.daily",
                "SummingMergeTree",
                "CREATE",
                null,
                List.of());
        return new ViewReport("shop", name, pipeline, verification, List.of(findings), List.of(), null, null);
    }

    public static AuditReport report(ViewReport... views) {
        return new AuditReport("host:8123", "26.7", DAY.to(), Duration.ofSeconds(1), List.of(views), List.of());
    }

    /** The days of January 2026, from the first to the last named. */
    public static TimeRange days(int first, int last) {
        return new TimeRange(
                DAY.from().plus(Duration.ofDays(first - 1L)), DAY.from().plus(Duration.ofDays(last)));
    }

    public static Finding difference(FindingCode code, TimeRange range, long rows) {
        Difference difference = new Difference(range, 1, rows, List.of(), new TextTable(List.of(), List.of()));
        return finding(code, Severity.CRITICAL).withEvidence(new Evidence(List.of(), difference, null, null));
    }

    /**
     * A view with a slice for each day. A digit is the number of rows that it lacks; = agrees, 0 agrees without rows,
     * t agrees in its totals, ? is not checked, x cannot be checked, and a space is no slice.
     */
    public static ViewReport daily(String slices, Finding... findings) {
        List<SliceReport> reports = new ArrayList<>();
        for (int day = 1; day <= slices.length(); day++) {
            char sign = slices.charAt(day - 1);
            SliceReport.State state = switch (sign) {
                case '=', '0' -> SliceReport.State.AGREES;
                case 't' -> SliceReport.State.TOTALS_AGREE;
                case '?' -> SliceReport.State.NOT_CHECKED;
                case 'x' -> SliceReport.State.CANNOT_CHECK;
                default -> SliceReport.State.DIFFERS;
            };
            int rows = sign == '0' ? 0 : 10;
            if (sign != ' ') {
                reports.add(new SliceReport(
                        days(day, day),
                        state,
                        rows,
                        rows,
                        rows - Math.max(0, Character.digit(sign, 10)),
                        DAY.to(),
                        List.of()));
            }
        }
        return view(
                "daily_mv",
                new Verification(Method.SERVER, null, null, null, 1, 1, 10, DAY.to(), reports, List.of()),
                findings);
    }
}
