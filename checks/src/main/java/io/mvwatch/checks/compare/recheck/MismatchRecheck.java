package io.mvwatch.checks.compare.recheck;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.mvwatch.checks.compare.query.ComparedKey;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.sampling.Outcome;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.SliceReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Source and target cannot be read in one snapshot. A key counts as different only if the server finds it unchanged
 * after a wait, or finds the target outside what the source's readings before and after allow.
 */
public final class MismatchRecheck {
    private static final int KEYS_PER_LOOK = 2_000;
    private static final int FEWEST_KEYS_PER_RANGE = 10;

    /** Ranges in which a first look found differences, with the keys that differed on the server just afterwards. */
    record Suspect(
            Selection selection, Method method, List<ComparisonCounts> tallies, List<ComparedKey> keys, long seenAt) {}

    private final EvaluatorSelector methods;
    private final PendingWrites unrest;
    private final Duration wait;

    public MismatchRecheck(EvaluatorSelector methods, PendingWrites unrest, Duration wait) {
        this.methods = methods;
        this.unrest = unrest;
        this.wait = wait;
    }

    Suspect suspect(Selection selection, Method method, List<ComparisonCounts> tallies) {
        List<ComparedKey> keys = differingKeys(selection, selection);
        return new Suspect(selection, method, tallies, keys, System.nanoTime());
    }

    /** The outcome of each of the suspect's ranges, in order. */
    List<Outcome> decide(Suspect suspect) {
        Selection selection = suspect.selection();
        if (!suspect.keys().isEmpty()) {
            waitSince(suspect.seenAt());
        }
        Optional<String> unsettled = unrest.during(Duration.ofNanos(System.nanoTime() - suspect.seenAt()));
        List<ComparisonCounts> tallies = methods.onServer(server -> server.tallies(selection));
        List<Range> still = IntStream.range(0, tallies.size())
                .filter(index -> tallies.get(index).mismatch().keys() > 0)
                .mapToObj(selection.ranges()::get)
                .toList();
        Map<Long, List<ComparedKey>> later = still.isEmpty()
                ? Map.of()
                : differingKeys(selection.withRanges(still), selection).stream()
                        .collect(groupingBy(ComparedKey::slice));
        Map<Long, ComparedKey> earlier =
                suspect.keys().stream().collect(toMap(ComparedKey::identity, key -> key, (first, second) -> first));
        List<Outcome> outcomes = new ArrayList<>();
        for (int index = 0; index < tallies.size(); index++) {
            ComparisonCounts counts = tallies.get(index);
            List<ComparedKey> keys = later.getOrDefault(counts.slice(), List.of());
            List<ComparedKey> confirmed = keys.stream()
                    .filter(key ->
                            earlier.containsKey(key.identity()) && key.isConfirmedBy(earlier.get(key.identity())))
                    .toList();
            if (keys.isEmpty() || suspect.keys().stream().noneMatch(key -> key.slice() == counts.slice())) {
                outcomes.add(cleared(suspect, index, counts.with(Mismatch.NONE)));
            } else if (confirmed.isEmpty() || unsettled.isPresent()) {
                outcomes.add(new Outcome(
                        SliceReport.State.UNSETTLED,
                        suspect.method(),
                        counts.with(Mismatch.NONE),
                        List.of(),
                        unsettled.orElse("its rows kept changing")));
            } else {
                Mismatch mismatch = confirmed.size() == keys.size()
                        ? counts.mismatch()
                        : confirmed.stream().map(ComparedKey::mismatch).reduce(Mismatch.NONE, Mismatch::plus);
                outcomes.add(new Outcome(
                        SliceReport.State.DIFFERS, suspect.method(), counts.with(mismatch), confirmed, null));
            }
        }
        return outcomes;
    }

    /** The server found the range right. If a replay finds the very same difference again, the fault is the engine's. */
    private Outcome cleared(Suspect suspect, int index, ComparisonCounts counts) {
        Mismatch first = suspect.tallies().get(index).mismatch();
        Selection range = suspect.selection()
                .withRanges(List.of(suspect.selection().ranges().get(index)));
        boolean disputed = suspect.method() == Method.REPLAY
                && suspect.keys().stream().noneMatch(key -> key.slice() == counts.slice())
                && methods.replay(range)
                        .filter(again -> again.get(0).equals(suspect.tallies().get(index)) && first.keys() > 0)
                        .isPresent();
        Outcome outcome = Outcome.undisputed(counts, disputed ? Method.SERVER : suspect.method());
        return disputed
                ? new Outcome(outcome.state(), Method.SERVER, counts, List.of(), BatchRunner.DISPUTED)
                : outcome;
    }

    /** Both looks take as many keys of each range, so that they can be matched. */
    private List<ComparedKey> differingKeys(Selection selection, Selection first) {
        return methods.onServer(server -> server.differingKeys(
                selection,
                Math.max(FEWEST_KEYS_PER_RANGE, KEYS_PER_LOOK / first.ranges().size())));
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
