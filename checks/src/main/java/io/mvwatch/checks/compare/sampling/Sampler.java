package io.mvwatch.checks.compare.sampling;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.ComparisonMode;
import io.mvwatch.checks.compare.query.Range;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Picks the pieces that an audit compares. */
public final class Sampler {
    /** The most keys that one query should group; a replay holds them in this process. */
    public static final long KEYS_ON_SERVER = 2_000_000;

    public static final long KEYS_IN_REPLAY = 250_000;

    private static final long ROWS_ON_SERVER = 200_000_000;
    /** So that the newest slice, the oldest and that of the view's last change fit into one budget. */
    private static final int PIECES_PER_BUDGET = 3;

    /** A step that costs more than the budget waits until this rate has paid for it since the last look. */
    private static final long ROWS_READ_PER_SECOND = 1_000_000;

    private final SliceTracker tracker;
    private final AuditPlan plan;
    private final Random random;
    private final Map<Slice, ChunkLayout> steps = new HashMap<>();

    public Sampler(SliceTracker tracker, Random random) {
        this.tracker = tracker;
        this.plan = tracker.history().plan();
        this.random = random;
    }

    public ChunkLayout steps(Chunk chunk) {
        return requireNonNull(steps.get(chunk.cut()));
    }

    /** Every step of the wanted slices. */
    public List<Chunk> all(Predicate<Slice> wanted, long keyLimit) {
        return due().filter(wanted)
                .flatMap(cut -> chunks(cut, ROWS_ON_SERVER, keyLimit).stream())
                .toList();
    }

    /** As many of the most telling steps as the budget allows; a first audit takes at least one. */
    public List<Chunk> sample(long budget, Instant now) {
        boolean allFit = tracker.comparable().stream().mapToLong(Slice::rows).sum() <= budget;
        long limit = Math.max(1, allFit || tracker.comparable().size() == 1 ? budget : budget / PIECES_PER_BUDGET);
        List<List<Chunk>> queues =
                byUrgency(now).stream().map(cut -> chunks(cut, limit, limit)).toList();
        Instant lastLook = tracker.comparable().stream()
                .flatMap(cut -> tracker.latest(cut).stream())
                .map(CheckedSlice::checkedAt)
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        long earned = (Duration.between(lastLook, now).toSeconds() + 1) * ROWS_READ_PER_SECOND;
        List<Chunk> picked = new ArrayList<>();
        long left = budget;
        for (int depth = 0; picked.size() >= depth && left > 0; depth++) {
            int before = picked.size();
            for (List<Chunk> queue : queues) {
                if (depth < queue.size()
                        && ((picked.isEmpty() && cost(queue.get(depth)) <= earned) || cost(queue.get(depth)) <= left)) {
                    picked.add(queue.get(depth));
                    left -= cost(queue.get(depth));
                } else if (depth < queue.size()) {
                    left = depth == 0 ? left : 0;
                }
            }
            if (picked.size() == before || picked.size() < queues.size()) {
                break;
            }
        }
        return picked;
    }

    /** Reading a row costs less than half of what comparing it does. */
    private static long cost(Chunk chunk) {
        return Math.max(Math.max(chunk.sourceRows(), chunk.targetRows()), chunk.rowsRead() / 2);
    }

    private List<Chunk> chunks(Slice cut, long sourceLimit, long targetLimit) {
        ChunkLayout of = steps.computeIfAbsent(cut, unused -> ChunkLayout.of(cut, plan, sourceLimit, targetLimit));
        return tracker.chunks(of, random.nextInt(of.count()));
    }

    private Stream<Slice> due() {
        return tracker.comparable().stream().filter(cut -> tracker.need(cut) != SliceTracker.Need.NONE);
    }

    /** Changed and unchecked slices take turns, so that busy tables do not starve the sweep of history. */
    private List<Slice> byUrgency(Instant now) {
        List<Slice> changed = new ArrayList<>(with(SliceTracker.Need.CHANGED));
        changed.sort(
                Comparator.comparing(cut -> tracker.latest(cut).orElseThrow().checkedAt()));
        List<Slice> shuffled = new ArrayList<>(with(SliceTracker.Need.UNCHECKED));
        Collections.shuffle(shuffled, random);
        shuffled.sort(Comparator.comparing((Slice cut) -> cut.mode() != ComparisonMode.EXACT)
                .thenComparing(cut -> tracker.latest(cut).isPresent()));
        List<Slice> unchecked = Stream.concat(telling(now).filter(Set.copyOf(shuffled)::contains), shuffled.stream())
                .distinct()
                .toList();
        List<Slice> order = new ArrayList<>(with(SliceTracker.Need.DIFFERED));
        for (int index = 0; index < Math.max(changed.size(), unchecked.size()); index++) {
            changed.stream().skip(index).findFirst().ifPresent(order::add);
            unchecked.stream().skip(index).findFirst().ifPresent(order::add);
        }
        with(SliceTracker.Need.OLD).stream()
                .min(Comparator.comparing(
                        cut -> tracker.latest(cut).orElseThrow().checkedAt()))
                .ifPresent(order::add);
        return order;
    }

    /** A slice that only one side has, the newest that is over, the oldest, and those around each view's last change. */
    private Stream<Slice> telling(Instant now) {
        List<Slice> exact = tracker.comparable().stream()
                .filter(cut -> cut.mode() == ComparisonMode.EXACT)
                .toList();
        TimeKey timeKey = plan.timeKey();
        if (timeKey == null || exact.isEmpty()) {
            return Stream.empty();
        }
        long present = timeKey.positionOf(now)
                .orElse(exact.get(exact.size() - 1).range().from());
        Stream<Slice> changes = plan.inputs().stream()
                .flatMapToLong(input -> timeKey.positionOf(input.view().changedAt()).stream())
                .boxed()
                .flatMap(change -> exact.stream()
                        .filter(cut -> cut.range().overlaps(new Range(change - timeKey.step(), change + 1))));
        return Stream.of(
                        exact.stream()
                                .filter(cut -> cut.targetRows() == 0 || cut.sourceRows() == 0)
                                .limit(1),
                        exact.stream()
                                .filter(cut -> cut.range().to() <= present)
                                .reduce((older, newer) -> newer)
                                .stream(),
                        Stream.of(exact.get(0)),
                        changes,
                        Stream.of(exact.get(exact.size() - 1)))
                .flatMap(each -> each);
    }

    private List<Slice> with(SliceTracker.Need need) {
        return due().filter(cut -> tracker.need(cut) == need).toList();
    }
}
