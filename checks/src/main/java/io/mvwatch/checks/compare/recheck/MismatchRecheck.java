package io.mvwatch.checks.compare.recheck;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.compare.query.ComparedKey;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.finding.Method;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The one loop that compares, waits and confirms. Source and target cannot be read in one snapshot, so a key that
 * differs is read again until it agrees once, which clears it, or until no insert on its way can explain it.
 */
public final class MismatchRecheck {
    private static final int KEYS_PER_READ = 2_000;
    private static final int FEWEST_KEYS_PER_RANGE = 10;
    private static final int FURTHER_READS = 5;

    /** Ranges in which a first read found differences, with the keys that differed just afterwards. */
    public record Suspect(
            Selection selection,
            Set<DifferenceKind> kinds,
            Method method,
            List<ComparisonCounts> counts,
            List<ComparedKey> keys,
            long seenAt) {}

    private final Comparer comparer;
    private final PendingWrites pending;
    private final Duration wait;

    public MismatchRecheck(Comparer comparer, PendingWrites pending, Duration wait) {
        this.comparer = comparer;
        this.pending = pending;
        this.wait = wait;
    }

    /** Compares one range, and confirms the differences of these kinds. */
    public Outcome compare(Selection selection, Set<DifferenceKind> kinds, Method method) {
        List<ComparisonCounts> counts = comparer.counts(selection);
        return counts.get(0).mismatch(kinds).keys() == 0
                ? Outcome.of(counts.get(0), method)
                : decide(suspect(selection, kinds, method, counts)).get(0);
    }

    /** Starts the wait, so that other work can be done meanwhile. */
    public Suspect suspect(
            Selection selection, Set<DifferenceKind> kinds, Method method, List<ComparisonCounts> counts) {
        return new Suspect(
                selection,
                kinds,
                method,
                counts,
                comparer.differingKeys(selection, kinds, limit(selection)),
                System.nanoTime());
    }

    /** The outcome of each of the suspect's ranges, in order. */
    public List<Outcome> decide(Suspect suspect) {
        if (suspect.keys().isEmpty()) {
            return suspect.counts().stream()
                    .map(counts -> Outcome.of(without(counts, suspect.kinds()), suspect.method()))
                    .toList();
        }
        waitSince(suspect.seenAt());
        Optional<String> blocked = pending.during(Duration.ofNanos(System.nanoTime() - suspect.seenAt()));
        Selection selection = suspect.selection();
        List<ComparedKey> later = comparer.differingKeys(selection, suspect.kinds(), limit(selection));
        Map<Long, SuspectKey> keys = suspect.keys().stream()
                .collect(toMap(ComparedKey::identity, SuspectKey::new, (one, other) -> one, LinkedHashMap::new));
        keys.keySet().retainAll(later.stream().map(ComparedKey::identity).collect(toSet()));
        later.forEach(
                key -> Optional.ofNullable(keys.get(key.identity())).ifPresent(known -> known.seenAfterWait(key)));
        if (blocked.isEmpty()) {
            followMovingKeys(suspect, keys);
        }
        // A list that was cut short shows only that there are at least as many.
        Set<Long> cutShort = Stream.of(suspect.keys(), later)
                .flatMap(listed -> listed.stream()
                        .collect(groupingBy(key -> List.of(key.slice(), requireNonNull(key.kind()))))
                        .values()
                        .stream())
                .filter(listed -> listed.size() >= limit(selection))
                .map(listed -> listed.get(0).slice())
                .collect(toSet());
        List<ComparisonCounts> counts =
                keys.isEmpty() && cutShort.isEmpty() ? suspect.counts() : comparer.counts(selection);
        Map<Long, List<SuspectKey>> bySlice =
                keys.values().stream().collect(groupingBy(key -> key.latest().slice()));
        return IntStream.range(0, counts.size())
                .mapToObj(index -> {
                    long slice = selection.ranges().get(index).from();
                    return outcome(
                            suspect,
                            counts.get(index),
                            bySlice.getOrDefault(slice, List.of()),
                            cutShort.contains(slice),
                            blocked);
                })
                .toList();
    }

    private void followMovingKeys(Suspect suspect, Map<Long, SuspectKey> keys) {
        for (int read = 0; read < FURTHER_READS; read++) {
            List<SuspectKey> moving =
                    keys.values().stream().filter(key -> !key.isConfirmed()).toList();
            if (moving.isEmpty()) {
                return;
            }
            Set<Long> slices = moving.stream().map(key -> key.latest().slice()).collect(toSet());
            boolean quiet = pending.isQuiet();
            Map<Long, ComparedKey> again = comparer
                    .differingKeys(
                            suspect.selection()
                                    .withRanges(suspect.selection().ranges().stream()
                                            .filter(range -> slices.contains(range.from()))
                                            .toList()),
                            suspect.kinds(),
                            limit(suspect.selection()))
                    .stream()
                    .collect(toMap(ComparedKey::identity, key -> key, (one, other) -> one));
            for (SuspectKey key : moving) {
                ComparedKey later = again.get(key.latest().identity());
                if (later == null) {
                    keys.remove(key.latest().identity());
                } else {
                    key.seenAgain(later, quiet);
                }
            }
        }
    }

    private static Outcome outcome(
            Suspect suspect,
            ComparisonCounts counts,
            List<SuspectKey> keys,
            boolean cutShort,
            Optional<String> blocked) {
        ComparisonCounts cleared = without(counts, suspect.kinds());
        boolean stillDiffers =
                !keys.isEmpty() || (cutShort && counts.mismatch(suspect.kinds()).keys() > 0);
        if (!stillDiffers) {
            return Outcome.of(cleared, suspect.method());
        }
        List<ComparedKey> confirmed = blocked.isPresent()
                ? List.of()
                : keys.stream()
                        .filter(SuspectKey::isConfirmed)
                        .map(SuspectKey::latest)
                        .toList();
        boolean whole = !confirmed.isEmpty() && confirmed.size() == keys.size();
        Map<DifferenceKind, Mismatch> differences = new TreeMap<>(cleared.differences());
        confirmed.forEach(key -> differences.merge(requireNonNull(key.kind()), key.mismatch(), Mismatch::plus));
        if (whole && cutShort) {
            confirmed.stream()
                    .map(ComparedKey::kind)
                    .distinct()
                    .forEach(kind -> differences.compute(
                            kind, (unused, listed) -> counts.differences().getOrDefault(kind, listed)));
        }
        boolean lasting = keys.stream().anyMatch(key -> !key.isConfirmed() && key.keptItsDifference());
        Outcome.Unsettled unsettled = whole
                ? null
                : new Outcome.Unsettled(
                        blocked.orElse(
                                lasting
                                        ? "it was off by the same amount in every read, but its rows never stood still"
                                        : "its rows kept changing"),
                        blocked.isEmpty() && !lasting);
        return new Outcome(
                suspect.method(),
                counts.withDifferences(differences),
                confirmed,
                unsettled,
                Outcome.SecondOpinion.NONE);
    }

    private static ComparisonCounts without(ComparisonCounts counts, Set<DifferenceKind> kinds) {
        Map<DifferenceKind, Mismatch> rest = new TreeMap<>(counts.differences());
        rest.keySet().removeAll(kinds);
        return counts.withDifferences(rest);
    }

    /** Every read takes as many keys of each range, so that they can be matched. */
    private static int limit(Selection selection) {
        return Math.max(
                FEWEST_KEYS_PER_RANGE, KEYS_PER_READ / selection.ranges().size());
    }

    private void waitSince(long start) {
        try {
            TimeUnit.NANOSECONDS.sleep(wait.toNanos() - (System.nanoTime() - start));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the audit was cancelled");
        }
    }
}
