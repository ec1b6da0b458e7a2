package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.finding.SliceReport;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The slices of one target during one audit: what is known of each, and whether that still holds. */
public final class SliceTracker {
    /** Every slice is read again this often, for the changes that leave no trace in its parts. */
    private static final Duration SWEEP = Duration.ofHours(24);

    /** Why a slice is due, most urgent first. */
    enum Need {
        DIFFERED,
        CHANGED,
        UNCHECKED,
        OLD,
        NONE
    }

    private final TableRanges history;
    private final SliceLayout grid;
    private final Map<Range, CheckedSlice> checked = new HashMap<>();
    private final Set<Range> outdated = new HashSet<>();
    private final Set<Range> old = new HashSet<>();

    /** What is known of the slices that {@code forced} picks is not relied on. */
    public SliceTracker(
            TableRanges history, SliceLayout grid, SliceCheckpoint memory, Predicate<Slice> forced, Instant now) {
        this.history = history;
        this.grid = grid;
        NavigableMap<Long, CheckedSlice> earlier = new TreeMap<>();
        memory.slices().forEach(slice -> earlier.put(slice.range().from(), slice));
        for (Slice cut : comparable()) {
            CheckedSlice slice = earlier.get(cut.range().from());
            if (slice == null || !slice.range().equals(cut.range()) || slice.mode() != cut.mode()) {
                // A difference is kept until the slice that now holds it has been compared.
                slice = memory.slices().stream()
                        .filter(each -> each.differs()
                                && cut.range()
                                        .contains(each.outcome()
                                                .counts()
                                                .mismatch()
                                                .first()))
                        .findFirst()
                        .orElse(null);
                outdated.add(cut.range());
            } else if (forced.test(cut)
                    || slice.outcome().state() == SliceReport.State.UNSETTLED
                    || history.changedSince(slice.marks(), cut.range())) {
                outdated.add(cut.range());
            } else if (slice.checkedAt().plus(SWEEP).isBefore(now)) {
                old.add(cut.range());
            }
            if (slice != null) {
                checked.put(cut.range(), slice);
            }
        }
    }

    public TableRanges history() {
        return history;
    }

    public long width() {
        return grid.width();
    }

    public List<Slice> cuts() {
        return grid.cuts();
    }

    public List<Slice> comparable() {
        return grid.cuts().stream().filter(Slice::isComparable).toList();
    }

    /** The last that was learnt of a slice, though its rows may have changed since. */
    public Optional<CheckedSlice> latest(Slice cut) {
        return Optional.ofNullable(checked.get(cut.range()));
    }

    /** What is known of a slice as it is now. */
    public Optional<CheckedSlice> current(Slice cut) {
        return outdated.contains(cut.range()) ? Optional.empty() : latest(cut);
    }

    public boolean isComplete() {
        return comparable().stream()
                .allMatch(cut -> current(cut)
                        .filter(slice -> slice.done() >= slice.steps())
                        .isPresent());
    }

    public SliceCheckpoint memory(String plan) {
        return new SliceCheckpoint(
                plan,
                grid.width(),
                comparable().stream().flatMap(cut -> latest(cut).stream()).toList());
    }

    public void record(Chunk chunk, ChunkLayout steps, Outcome outcome, Instant now) {
        Range range = chunk.cut().range();
        CheckedSlice before = checked.get(range);
        if (before != null && continues(steps)) {
            checked.put(range, before.continued(chunk, outcome, now));
        } else if (before == null || !before.differs() || outcome.state() != SliceReport.State.UNSETTLED) {
            checked.put(
                    range,
                    CheckedSlice.started(
                            chunk,
                            steps.count(),
                            outcome,
                            history.marks(range),
                            now,
                            before == null ? null : before.verifiedAt()));
            outdated.remove(range);
            old.remove(range);
        }
    }

    Need need(Slice cut) {
        CheckedSlice slice = checked.get(cut.range());
        if (slice != null && outdated.contains(cut.range())) {
            return slice.differs() ? Need.DIFFERED : Need.CHANGED;
        }
        return slice == null || slice.done() < slice.steps()
                ? Need.UNCHECKED
                : old.contains(cut.range()) ? Need.OLD : Need.NONE;
    }

    /** The steps still to take, in order. */
    List<Chunk> chunks(ChunkLayout steps, int randomStart) {
        CheckedSlice slice = checked.get(steps.cut().range());
        boolean continues = slice != null && continues(steps);
        int first = slice == null ? randomStart : continues ? slice.next() : slice.restart();
        return IntStream.range(0, steps.count() - (slice != null && continues ? slice.done() : 0))
                .mapToObj(index -> steps.chunk((first + index) % steps.count()))
                .toList();
    }

    private boolean continues(ChunkLayout steps) {
        return current(steps.cut())
                .filter(slice -> slice.steps() == steps.count() && slice.done() < slice.steps())
                .isPresent();
    }
}
