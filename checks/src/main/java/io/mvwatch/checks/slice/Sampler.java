package io.mvwatch.checks.slice;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.compare.Range;
import io.mvwatch.checks.compare.Trust;
import io.mvwatch.checks.plan.AuditPlan;
import io.mvwatch.checks.plan.Axis;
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

    private final Ledger ledger;
    private final AuditPlan plan;
    private final Random random;
    private final Map<Cut, Steps> steps = new HashMap<>();

    public Sampler(Ledger ledger, Random random) {
        this.ledger = ledger;
        this.plan = ledger.history().plan();
        this.random = random;
    }

    public Steps steps(Piece piece) {
        return requireNonNull(steps.get(piece.cut()));
    }

    /** Every step of the wanted slices. */
    public List<Piece> all(Predicate<Cut> wanted, long keyLimit) {
        return due().filter(wanted)
                .flatMap(cut -> pieces(cut, ROWS_ON_SERVER, keyLimit).stream())
                .toList();
    }

    /** As many of the most telling steps as the budget allows; a first audit takes at least one. */
    public List<Piece> sample(long budget, Instant now) {
        boolean allFit = ledger.comparable().stream().mapToLong(Cut::rows).sum() <= budget;
        long limit = Math.max(1, allFit || ledger.comparable().size() == 1 ? budget : budget / PIECES_PER_BUDGET);
        List<List<Piece>> queues =
                byUrgency(now).stream().map(cut -> pieces(cut, limit, limit)).toList();
        Instant lastLook = ledger.comparable().stream()
                .flatMap(cut -> ledger.latest(cut).stream())
                .map(CheckedSlice::checkedAt)
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        long earned = (Duration.between(lastLook, now).toSeconds() + 1) * ROWS_READ_PER_SECOND;
        List<Piece> picked = new ArrayList<>();
        long left = budget;
        for (int depth = 0; picked.size() >= depth && left > 0; depth++) {
            int before = picked.size();
            for (List<Piece> queue : queues) {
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
    private static long cost(Piece piece) {
        return Math.max(Math.max(piece.sourceRows(), piece.targetRows()), piece.rowsRead() / 2);
    }

    private List<Piece> pieces(Cut cut, long sourceLimit, long targetLimit) {
        Steps of = steps.computeIfAbsent(cut, unused -> Steps.of(cut, plan, sourceLimit, targetLimit));
        return ledger.pieces(of, random.nextInt(of.count()));
    }

    private Stream<Cut> due() {
        return ledger.comparable().stream().filter(cut -> ledger.need(cut) != Ledger.Need.NONE);
    }

    /** Changed and unchecked slices take turns, so that busy tables do not starve the sweep of history. */
    private List<Cut> byUrgency(Instant now) {
        List<Cut> changed = new ArrayList<>(with(Ledger.Need.CHANGED));
        changed.sort(
                Comparator.comparing(cut -> ledger.latest(cut).orElseThrow().checkedAt()));
        List<Cut> shuffled = new ArrayList<>(with(Ledger.Need.UNCHECKED));
        Collections.shuffle(shuffled, random);
        shuffled.sort(Comparator.comparing((Cut cut) -> cut.trust() != Trust.EXACT)
                .thenComparing(cut -> ledger.latest(cut).isPresent()));
        List<Cut> unchecked = Stream.concat(telling(now).filter(Set.copyOf(shuffled)::contains), shuffled.stream())
                .distinct()
                .toList();
        List<Cut> order = new ArrayList<>(with(Ledger.Need.DIFFERED));
        for (int index = 0; index < Math.max(changed.size(), unchecked.size()); index++) {
            changed.stream().skip(index).findFirst().ifPresent(order::add);
            unchecked.stream().skip(index).findFirst().ifPresent(order::add);
        }
        with(Ledger.Need.OLD).stream()
                .min(Comparator.comparing(
                        cut -> ledger.latest(cut).orElseThrow().checkedAt()))
                .ifPresent(order::add);
        return order;
    }

    /** A slice that only one side has, the newest that is over, the oldest, and those around each view's last change. */
    private Stream<Cut> telling(Instant now) {
        List<Cut> exact = ledger.comparable().stream()
                .filter(cut -> cut.trust() == Trust.EXACT)
                .toList();
        Axis axis = plan.axis();
        if (axis == null || exact.isEmpty()) {
            return Stream.empty();
        }
        long present =
                axis.positionOf(now).orElse(exact.get(exact.size() - 1).range().from());
        Stream<Cut> changes = plan.feeds().stream()
                .flatMapToLong(feed -> axis.positionOf(feed.view().changedAt()).stream())
                .boxed()
                .flatMap(change -> exact.stream()
                        .filter(cut -> cut.range().overlaps(new Range(change - axis.step(), change + 1))));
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

    private List<Cut> with(Ledger.Need need) {
        return due().filter(cut -> ledger.need(cut) == need).toList();
    }
}
