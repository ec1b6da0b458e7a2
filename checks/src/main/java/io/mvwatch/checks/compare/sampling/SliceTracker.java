package io.mvwatch.checks.compare.sampling;

import static java.util.stream.Collectors.toMap;

import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.recheck.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The slices of one target during one audit: what is known of each, and whether that still holds. */
public final class SliceTracker {
    /** The totals of every slice are read again this often, for the changes that leave no trace in its parts. */
    public static final Duration TOTALS_INTERVAL = Duration.ofHours(24);

    /** Why a slice is due to be compared key by key, most urgent first. */
    enum Need {
        DIFFERED,
        CHANGED,
        UNCHECKED,
        OLD,
        NONE
    }

    private final TableRanges ranges;
    private final SliceLayout layout;
    private final List<Slice> comparable;
    private final Instant now;
    private final Map<Range, CheckedSlice> checked = new HashMap<>();
    private final Map<Range, TotalledSlice> totalled = new HashMap<>();
    private final Set<Range> outdated = new HashSet<>();
    private final Set<Range> outdatedTotals = new HashSet<>();
    private final Set<Range> old = new HashSet<>();

    /**
     * @param forced what is known of these slices is not relied on
     * @param detailInterval how often an unchanged slice is compared key by key again
     */
    public SliceTracker(
            TableRanges ranges,
            SliceLayout layout,
            SliceCheckpoint earlier,
            Predicate<Slice> forced,
            Duration detailInterval,
            Instant now) {
        this.ranges = ranges;
        this.layout = layout;
        this.now = now;
        comparable = layout.slices().stream().filter(Slice::comparable).toList();
        Map<Range, CheckedSlice> details =
                earlier.slices().stream().collect(toMap(CheckedSlice::range, slice -> slice, (one, other) -> one));
        Map<Range, TotalledSlice> totals =
                earlier.totals().stream().collect(toMap(TotalledSlice::range, slice -> slice));
        List<CheckedSlice> differing =
                earlier.slices().stream().filter(CheckedSlice::differs).toList();
        for (Slice slice : comparable) {
            Range range = slice.range();
            CheckedSlice known = details.get(range);
            if (known == null || !known.examined().containsAll(slice.examined())) {
                // A difference is kept until the slice that now holds it has been compared.
                known = differing.stream()
                        .filter(each -> range.contains(each.outcome()
                                .counts()
                                .mismatch(each.examined())
                                .first()))
                        .findFirst()
                        .orElse(null);
                outdated.add(range);
            } else if (forced.test(slice)
                    || known.outcome().unsettled() != null
                    || ranges.changedSince(known.versions(), range)) {
                outdated.add(range);
            } else if (known.checkedAt().plus(detailInterval).isBefore(now)) {
                old.add(range);
            }
            if (known != null) {
                checked.put(range, known);
            }
            TotalledSlice total = totals.get(range);
            if (total != null) {
                totalled.put(range, total);
                if (forced.test(slice) || ranges.changedSince(total.versions(), range)) {
                    outdatedTotals.add(range);
                }
            }
        }
    }

    public TableRanges ranges() {
        return ranges;
    }

    public long width() {
        return layout.width();
    }

    public List<Slice> slices() {
        return layout.slices();
    }

    public List<Slice> comparable() {
        return comparable;
    }

    /** The last that was learnt of a slice key by key, though its rows may have changed since. */
    public Optional<CheckedSlice> latest(Slice slice) {
        return Optional.ofNullable(checked.get(slice.range()));
    }

    /** What is known of a slice as it is now. */
    public Optional<CheckedSlice> current(Slice slice) {
        return outdated.contains(slice.range()) ? Optional.empty() : latest(slice);
    }

    public Optional<TotalledSlice> latestTotals(Slice slice) {
        return Optional.ofNullable(totalled.get(slice.range()));
    }

    public Optional<TotalledSlice> currentTotals(Slice slice) {
        return outdatedTotals.contains(slice.range()) ? Optional.empty() : latestTotals(slice);
    }

    public boolean isComparedInDetail(Slice slice) {
        return current(slice).filter(CheckedSlice::allStepsDone).isPresent();
    }

    /** When all of a slice was last read, for its totals or key by key, whether or not it has changed since. */
    public Optional<Instant> lastReadWhole(Slice slice) {
        return Stream.concat(
                        latest(slice).filter(CheckedSlice::allStepsDone).map(CheckedSlice::checkedAt).stream(),
                        latestTotals(slice).map(TotalledSlice::checkedAt).stream())
                .max(Comparator.naturalOrder());
    }

    public boolean needsTotals(Slice slice) {
        return slice.isRequired()
                && ((!isComparedInDetail(slice) && currentTotals(slice).isEmpty())
                        || lastReadWhole(slice)
                                .filter(read -> read.plus(TOTALS_INTERVAL).isBefore(now))
                                .isPresent());
    }

    /** Whether its totals show a difference that no comparison key by key has followed up. */
    public boolean isSuspect(Slice slice) {
        return currentTotals(slice)
                .filter(total -> !Collections.disjoint(total.differences(), slice.examined()))
                .filter(total -> !isComparedInDetail(slice)
                        || (latest(slice).orElseThrow().checkedAt().isBefore(total.checkedAt())
                                && !latest(slice).orElseThrow().differs()))
                .isPresent();
    }

    /** Whether no slice in which a fault could show has had a key to compare so far. */
    public boolean hasComparedNoKey() {
        return comparable.stream()
                .filter(Slice::isRequired)
                .flatMap(slice -> latest(slice).stream())
                .allMatch(known -> known.agreedAt() == null
                        && !known.differs()
                        && known.outcome().unsettled() == null);
    }

    /** Whether another audit at once would read nothing. */
    public boolean isComplete() {
        return comparable.stream()
                .allMatch(slice -> need(slice) == Need.NONE
                        && !needsTotals(slice)
                        && !isSuspect(slice)
                        && current(slice).orElseThrow().outcome().unsettled() == null);
    }

    public SliceCheckpoint checkpoint(String plan) {
        return new SliceCheckpoint(
                plan,
                layout.width(),
                comparable.stream().flatMap(slice -> latest(slice).stream()).toList(),
                comparable.stream()
                        .flatMap(slice -> latestTotals(slice).stream())
                        .toList());
    }

    public void record(Chunk chunk, Outcome outcome) {
        Range range = chunk.slice().range();
        CheckedSlice before = checked.get(range);
        if (before != null && continues(chunk.slice(), chunk.steps())) {
            checked.put(range, before.continued(chunk, outcome, now));
        } else if (before == null
                || !before.differs()
                || outcome.unsettled() == null
                || outcome.differsIn(chunk.slice().examined())) {
            checked.put(
                    range,
                    CheckedSlice.started(
                            chunk, outcome, ranges.versions(range), now, before == null ? null : before.agreedAt()));
            outdated.remove(range);
            old.remove(range);
        }
    }

    public void recordTotals(Slice slice, Set<DifferenceKind> differences, long expectedRows, long actualRows) {
        totalled.put(
                slice.range(),
                new TotalledSlice(
                        slice.range(), differences, expectedRows, actualRows, ranges.versions(slice.range()), now));
        outdatedTotals.remove(slice.range());
    }

    Need need(Slice slice) {
        CheckedSlice known = checked.get(slice.range());
        if (known != null && outdated.contains(slice.range())) {
            return known.differs() ? Need.DIFFERED : Need.CHANGED;
        }
        return known == null || !known.allStepsDone()
                ? Need.UNCHECKED
                : old.contains(slice.range()) ? Need.OLD : Need.NONE;
    }

    /** The steps still to take, in order. */
    List<Chunk> chunks(ChunkLayout steps, int randomStart) {
        CheckedSlice known = checked.get(steps.slice().range());
        boolean continues = known != null && continues(steps.slice(), steps.count());
        int first = known == null ? randomStart : continues ? known.next() : known.restart();
        return IntStream.range(0, steps.count() - (known != null && continues ? known.done() : 0))
                .mapToObj(index -> steps.chunk((first + index) % steps.count()))
                .toList();
    }

    private boolean continues(Slice slice, int steps) {
        return current(slice)
                .filter(known -> known.steps() == steps && !known.allStepsDone())
                .isPresent();
    }
}
