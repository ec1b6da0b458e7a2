package io.mvwatch.alerting.difference;

import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.RefreshState;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewKind;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The ranges in which a finding's difference was seen and which have not agreed since. They outlast the finding's own
 * range, which shrinks as the source forgets rows.
 *
 * @param expired whether none of them can be compared any more
 */
public record DifferingRanges(List<TimeRange> ranges, boolean expired) {
    public static final DifferingRanges NONE = new DifferingRanges(List.of(), false);

    /** These doubts concern some slices only. Under any other, no slice can be relied on. */
    private static final Set<ReasonCode> LOCAL_DOUBTS = EnumSet.of(
            ReasonCode.UNSETTLED, ReasonCode.LIMIT, ReasonCode.RETENTION, ReasonCode.NO_ROWS, ReasonCode.IGNORED);

    private static final Set<ReasonCode> PASSING_DOUBTS = EnumSet.of(ReasonCode.UNSETTLED, ReasonCode.LIMIT);

    /** None, unless the finding states a difference in the data. */
    public static DifferingRanges of(Finding finding, List<SliceReport> slices) {
        if (finding.evidence().difference() == null && !finding.code().isDataDifference()) {
            return NONE;
        }
        TimeRange whole = Ranges.of(finding);
        List<SliceReport> inRange = Ranges.slicesOver(whole, slices).stream()
                .filter(slice -> canDisprove(slice, finding.code()))
                .toList();
        List<SliceReport> differing = inRange.stream()
                .filter(slice -> slice.state() == SliceReport.State.DIFFERS)
                .toList();
        List<TimeRange> ranges = (differing.isEmpty() ? inRange : differing)
                .stream()
                        .map(slice -> Ranges.intersection(Ranges.of(slice), whole))
                        .toList();
        return new DifferingRanges(ranges.isEmpty() ? List.of(whole) : ranges, false);
    }

    /** Whether the verification's slices say how the data is now. */
    public static boolean isCurrent(Verification verification) {
        return verification.reason() == null || LOCAL_DOUBTS.contains(verification.reasonCode());
    }

    /** What is left once the ranges that now agree are taken away. */
    public DifferingRanges recheck(FindingCode code, ViewReport view) {
        Verification verification = view.verification();
        if (isEmpty() || !isCurrent(verification)) {
            return this;
        }
        RefreshState refresh = view.refresh();
        boolean cleared = verification.reason() == null
                && view.findings().stream().noneMatch(finding -> finding.code().isDataDifference());
        if (refresh != null && !refresh.schedule().endsWith(" APPEND")) {
            // Each refresh replaces the whole target, so no damage outlasts one that is verified.
            return cleared ? NONE : this;
        }
        if (refresh != null && verification.method() == Method.NONE) {
            return cleared && code == FindingCode.SURPLUS_ROWS && wereCounted(verification.slices()) ? NONE : this;
        }
        if (verification.slices().isEmpty() && view.pipeline().kind() != ViewKind.INCREMENTAL) {
            return cleared && verification.coverage() > 0 ? NONE : this;
        }
        if (verification.slices().isEmpty() && PASSING_DOUBTS.contains(verification.reasonCode())) {
            return this;
        }
        List<TimeRange> comparable = new ArrayList<>();
        List<TimeRange> lost = new ArrayList<>();
        for (TimeRange range : ranges) {
            List<SliceReport> slices = Ranges.slicesOver(range, verification.slices());
            forgotten(range, code, verification.slices()).ifPresent(lost::add);
            for (SliceReport slice : slices) {
                TimeRange part = Ranges.intersection(Ranges.of(slice), range);
                boolean agrees = slice.state() == SliceReport.State.AGREES;
                if (slice.state() == SliceReport.State.CANNOT_CHECK || (agrees && !canDisprove(slice, code))) {
                    lost.add(part);
                } else if (!agrees) {
                    comparable.add(part);
                }
            }
        }
        return new DifferingRanges(inOrder(comparable, lost), comparable.isEmpty() && !lost.isEmpty());
    }

    public DifferingRanges plus(DifferingRanges seen) {
        return seen.isEmpty() ? this : new DifferingRanges(inOrder(ranges, seen.ranges), false);
    }

    public boolean isEmpty() {
        return ranges.isEmpty();
    }

    public boolean overlaps(DifferingRanges other) {
        return ranges.stream().anyMatch(other::overlaps);
    }

    /** Whether there are ranges here, and the other has a share in each. */
    public boolean isWithin(DifferingRanges other) {
        return !isEmpty() && ranges.stream().allMatch(other::overlaps);
    }

    private boolean overlaps(TimeRange range) {
        return ranges.stream().anyMatch(range::overlaps);
    }

    /** Counting an APPEND view's recent snapshots shows repeats among them, but not what an older one lacks. */
    private boolean wereCounted(List<SliceReport> slices) {
        return ranges.stream()
                .allMatch(range -> slices.stream()
                        .anyMatch(slice -> !Ranges.of(slice).from().isAfter(range.from())));
    }

    /** The part of a range that has no slice because both tables have lost its rows, rather than never had any. */
    private static Optional<TimeRange> forgotten(TimeRange range, FindingCode code, List<SliceReport> all) {
        if (code == FindingCode.SURPLUS_ROWS && !all.isEmpty()) {
            // Where the target holds nothing, it holds nothing too much.
            return Optional.empty();
        }
        Optional<Instant> firstSlice = Ranges.slicesOver(range, all).stream()
                .map(slice -> Ranges.of(slice).from())
                .min(Comparator.naturalOrder());
        if (firstSlice.isEmpty()) {
            return Optional.of(range);
        }
        // Rows expire from the oldest on, so a gap after older rows is a time without any.
        boolean olderRows = all.stream()
                .anyMatch(slice ->
                        slice.sourceRows() > 0 && Ranges.of(slice).from().isBefore(firstSlice.get()));
        return firstSlice
                .filter(first -> range.from().isBefore(first) && !olderRows && !range.equals(Ranges.ALL))
                .map(first -> new TimeRange(range.from(), first));
    }

    /** A target that lacks a whole day agrees with its source once the source has forgotten that day too. */
    private static boolean canDisprove(SliceReport slice, FindingCode code) {
        return code == FindingCode.SURPLUS_ROWS || slice.sourceRows() > 0 || slice.expectedRows() > 0;
    }

    /** Of ranges that begin together the longest stays, so that a growing slice does not leave one for each round. */
    private static List<TimeRange> inOrder(List<TimeRange> some, List<TimeRange> more) {
        Map<Instant, TimeRange> byStart = new TreeMap<>();
        Stream.concat(some.stream(), more.stream()).forEach(range -> byStart.merge(range.from(), range, Ranges::span));
        return List.copyOf(byStart.values());
    }
}
