package io.mvwatch.alerting.difference;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.ViewReport;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A known difference that is to raise no alarm, up to a size and within a range.
 *
 * @param subject absent for the findings of all comparisons and nodes together
 * @param range absent for a target without a time key
 * @param rows the most rows that may differ; {@code keys} likewise. An absent one sets no limit
 * @param columns the columns whose values may differ; empty for any
 * @param slices those that differed when it was accepted; empty where that is not known
 */
public record Acceptance(
        FindingCode code,
        @Nullable String subject,
        @Nullable TimeRange range,
        @Nullable Long rows,
        @Nullable Long keys,
        List<String> columns,
        List<Slice> slices,
        String reason) {
    /** {@code rows} is by how many its expected and actual rows differed. */
    public record Slice(TimeRange range, long rows) {
        static Slice of(SliceReport slice) {
            return new Slice(Ranges.of(slice), Math.abs(slice.expectedRows() - slice.actualRows()));
        }
    }

    /** Accepts a finding as it stands, with the ranges that it had before. */
    public static Acceptance of(Finding finding, DifferingRanges differing, List<SliceReport> slices, String reason) {
        Difference difference = finding.evidence().difference();
        TimeRange range = differing.ranges().stream().reduce(Ranges.of(finding), Ranges::span);
        return new Acceptance(
                finding.code(),
                finding.subject(),
                range.equals(Ranges.ALL) ? null : range,
                difference == null ? null : difference.rows(),
                difference == null ? 0 : difference.keys(),
                difference == null ? List.of() : difference.columns(),
                differingSlices(range, slices),
                reason);
    }

    /** Such as {@code missing-rows in 2026-01-03, up to 200 rows}. */
    public String describe() {
        List<String> limits = new ArrayList<>();
        if (rows != null) {
            limits.add(Figures.count(rows, "row"));
        }
        if (keys != null) {
            limits.add(Figures.count(keys, "key"));
        }
        return code.label() + " in " + Ranges.describe(range) + ", up to " + String.join(" and ", limits);
    }

    /** Whether all that it accepts was compared again and agrees, so that any difference there from now on is a new one. */
    public boolean isRepaired(ViewReport view) {
        List<TimeRange> accepted = slices.isEmpty()
                ? List.of(extent())
                : slices.stream()
                        .map(slice -> Ranges.intersection(slice.range(), extent()))
                        .toList();
        return view.findings().stream().noneMatch(this::concerns)
                && new DifferingRanges(accepted, false).recheck(code, view).isEmpty();
    }

    TimeRange extent() {
        return requireNonNullElse(range, Ranges.ALL);
    }

    boolean concerns(Finding finding) {
        return (code == finding.code() || (isLoss(code) && isLoss(finding.code())))
                && (subject == null || subject.equals(finding.subject()))
                && (range == null) == Ranges.of(finding).equals(Ranges.ALL)
                && extent().overlaps(Ranges.of(finding));
    }

    boolean allows(Slice differing) {
        List<Slice> known = slices.stream()
                .filter(slice -> slice.range().overlaps(differing.range()))
                .toList();
        return extent().overlaps(differing.range())
                && (slices.isEmpty()
                        || (!known.isEmpty()
                                && differing.rows()
                                        <= known.stream().mapToLong(Slice::rows).sum()));
    }

    static List<Slice> differingSlices(TimeRange range, List<SliceReport> slices) {
        return Ranges.slicesOver(range, slices).stream()
                .filter(slice -> slice.state() == SliceReport.State.DIFFERS)
                .map(Slice::of)
                .toList();
    }

    /** These two differ only in the likely cause, which can change while the rows stay missing. */
    private static boolean isLoss(FindingCode code) {
        return code == FindingCode.MISSING_ROWS || code == FindingCode.POPULATE_GAP;
    }
}
