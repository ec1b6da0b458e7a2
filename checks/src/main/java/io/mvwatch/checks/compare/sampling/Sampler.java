package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.Range;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Picks the pieces that an audit compares. */
public final class Sampler {
    /** The most keys that one query should group; a replay holds them in this process. */
    public static final long KEYS_ON_SERVER = 2_000_000;

    public static final long KEYS_WITH_SPILLING = 40_000_000;
    public static final long KEYS_IN_REPLAY = 250_000;

    public static final long ROWS_ON_SERVER = 200_000_000;
    /** So that the newest slice, the oldest and that of the view's last change fit into one budget. */
    private static final int PIECES_PER_BUDGET = 3;

    /** A step that costs more than the budget waits until this rate has paid for it since the last look. */
    private static final long ROWS_READ_PER_SECOND = 1_000_000;

    private final SliceTracker tracker;
    private final AuditPlan plan;
    private final Random random;

    public Sampler(SliceTracker tracker, Random random) {
        this.tracker = tracker;
        this.plan = tracker.ranges().plan();
        this.random = random;
    }

    /** Every step of these slices, due or not. */
    public List<Chunk> whole(Set<Slice> slices, long keyLimit) {
        return tracker.comparable().stream()
                .filter(slices::contains)
                .flatMap(slice -> chunks(slice, ROWS_ON_SERVER, keyLimit).stream())
                .toList();
    }

    /** Every step of the wanted slices. */
    public List<Chunk> all(Predicate<Slice> wanted, long keyLimit) {
        return due().filter(wanted)
                .flatMap(slice -> chunks(slice, ROWS_ON_SERVER, keyLimit).stream())
                .toList();
    }

    /** As many of the most telling steps as the budget allows; a first audit takes at least one. */
    public List<Chunk> sample(long budget, Instant now) {
        boolean allFit = tracker.comparable().stream().mapToLong(Slice::rows).sum() <= budget;
        long limit = Math.max(1, allFit || tracker.comparable().size() == 1 ? budget : budget / PIECES_PER_BUDGET);
        List<List<Chunk>> queues = byUrgency(now).stream()
                .map(slice -> chunks(slice, limit, limit))
                .toList();
        Instant lastLook = tracker.comparable().stream()
                .flatMap(slice -> tracker.latest(slice).stream())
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

    private List<Chunk> chunks(Slice slice, long sourceLimit, long targetLimit) {
        ChunkLayout of = ChunkLayout.of(slice, plan, sourceLimit, targetLimit);
        return tracker.chunks(of, random.nextInt(of.count()));
    }

    private Stream<Slice> due() {
        return tracker.comparable().stream().filter(slice -> tracker.need(slice) != SliceTracker.Need.NONE);
    }

    /** Changed slices, newest first, take turns with unchecked ones, so that busy tables do not starve the sweep of tables. */
    private List<Slice> byUrgency(Instant now) {
        List<Slice> changed = new ArrayList<>(with(SliceTracker.Need.CHANGED));
        Collections.reverse(changed);
        List<Slice> shuffled = new ArrayList<>(with(SliceTracker.Need.UNCHECKED));
        Collections.shuffle(shuffled, random);
        shuffled.sort(Comparator.comparing((Slice slice) -> !slice.isWhole())
                .thenComparing(slice -> tracker.latest(slice).isPresent()));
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
                        slice -> tracker.latest(slice).orElseThrow().checkedAt()))
                .ifPresent(order::add);
        return order;
    }

    /** A slice that only one side has, the newest that is over, the oldest, and those around each view's last change. */
    private Stream<Slice> telling(Instant now) {
        List<Slice> exact = tracker.comparable().stream().filter(Slice::isWhole).toList();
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
                        .filter(slice -> slice.range().overlaps(new Range(change - timeKey.step(), change + 1))));
        return Stream.of(
                        exact.stream()
                                .filter(slice -> slice.targetRows() == 0 || slice.sourceRows() == 0)
                                .limit(1),
                        exact.stream()
                                .filter(slice -> slice.range().to() <= present)
                                .reduce((older, newer) -> newer)
                                .stream(),
                        Stream.of(exact.get(0)),
                        changes,
                        Stream.of(exact.get(exact.size() - 1)))
                .flatMap(each -> each);
    }

    private List<Slice> with(SliceTracker.Need need) {
        return due().filter(slice -> tracker.need(slice) == need).toList();
    }
}
