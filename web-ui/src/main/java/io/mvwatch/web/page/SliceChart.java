package io.mvwatch.web.page;

import static java.util.Comparator.comparing;

import io.mvwatch.alerting.difference.Ranges;
import io.mvwatch.alerting.snapshot.OpenFinding;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.alerting.store.Json;
import io.mvwatch.alerting.store.Page;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.TimeRange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A view's slices, prepared for the chart and the strip below it. */
public final class SliceChart {
    private static final int MOST_CELLS = 120;
    private static final int MOST_LISTED = 50;
    private static final List<SliceReport.State> WORST_FIRST = List.of(
            SliceReport.State.DIFFERS,
            SliceReport.State.UNSETTLED,
            SliceReport.State.NOT_CHECKED,
            SliceReport.State.CANNOT_CHECK,
            SliceReport.State.TOTALS_AGREE,
            SliceReport.State.AGREES);

    /** One or more neighbouring slices, in the worst of their states. */
    public record Cell(@Nullable TimeRange range, SliceReport.State state) {}

    public record Tally(SliceReport.State state, long slices) {}

    /** Times are in seconds; counts are absent where nothing was compared. */
    private record Point(
            long from,
            long to,
            @Nullable Long expected,
            @Nullable Long actual,
            boolean differs,
            List<String> columns) {}

    private final List<SliceReport> slices;

    SliceChart(WatchedView view) {
        this.slices = view.report().verification().slices().stream()
                .map(slice -> withFindings(slice, view.findings()))
                .sorted(comparing(slice ->
                        slice.range() == null ? Instant.MAX : slice.range().from()))
                .toList();
    }

    public List<Cell> cells() {
        int step = Math.max(1, (slices.size() + MOST_CELLS - 1) / MOST_CELLS);
        List<Cell> cells = new ArrayList<>();
        for (int from = 0; from < slices.size(); from += step) {
            List<SliceReport> group = slices.subList(from, Math.min(from + step, slices.size()));
            TimeRange first = group.get(0).range();
            TimeRange last = group.get(group.size() - 1).range();
            cells.add(new Cell(
                    first == null || last == null ? null : new TimeRange(first.from(), last.to()),
                    group.stream()
                            .map(SliceReport::state)
                            .min(comparing(WORST_FIRST::indexOf))
                            .orElseThrow()));
        }
        return cells;
    }

    public List<Tally> tallies() {
        return Arrays.stream(SliceReport.State.values())
                .map(state -> new Tally(
                        state,
                        slices.stream().filter(slice -> slice.state() == state).count()))
                .filter(tally -> tally.slices() > 0)
                .toList();
    }

    public Page<SliceReport> differing() {
        return Page.of(
                slices.stream()
                        .filter(slice -> slice.state() == SliceReport.State.DIFFERS)
                        .toList(),
                0,
                MOST_LISTED);
    }

    /** JSON for the chart's script; absent if no slice with a time range was compared. */
    public @Nullable String points() {
        List<Point> points = new ArrayList<>();
        for (SliceReport slice : slices) {
            TimeRange range = slice.range();
            boolean differs = slice.state() == SliceReport.State.DIFFERS;
            boolean compared = differs
                    || slice.state() == SliceReport.State.AGREES
                    || slice.state() == SliceReport.State.TOTALS_AGREE;
            if (range != null) {
                points.add(new Point(
                        range.from().getEpochSecond(),
                        range.to().getEpochSecond(),
                        compared ? slice.expectedRows() : null,
                        compared ? slice.actualRows() : null,
                        differs,
                        slice.differingColumns()));
            }
        }
        return points.stream().allMatch(point -> point.expected() == null) ? null : Json.write(points);
    }

    /** A slice agrees in the columns that are compared, while a finding may show that another is wrong there. */
    private static SliceReport withFindings(SliceReport slice, List<OpenFinding> findings) {
        if (slice.state() != SliceReport.State.AGREES && slice.state() != SliceReport.State.TOTALS_AGREE) {
            return slice;
        }
        List<String> columns = findings.stream()
                .filter(open -> !open.held()
                        && !open.finding().code().isDataDifference()
                        && open.tracked().differing().ranges().stream().anyMatch(Ranges.of(slice)::overlaps))
                .flatMap(open -> Stream.ofNullable(open.finding().evidence().difference()))
                .flatMap(difference -> difference.columns().stream())
                .distinct()
                .toList();
        return columns.isEmpty()
                ? slice
                : new SliceReport(
                        slice.range(),
                        SliceReport.State.DIFFERS,
                        slice.sourceRows(),
                        slice.expectedRows(),
                        slice.actualRows(),
                        slice.checkedAt(),
                        columns);
    }
}
