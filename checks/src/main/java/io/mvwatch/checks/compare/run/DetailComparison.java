package io.mvwatch.checks.compare.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Suppliers;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.recheck.MismatchRecheck;
import io.mvwatch.checks.compare.recheck.Outcome;
import io.mvwatch.checks.compare.sampling.Chunk;
import io.mvwatch.checks.finding.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compares chunks key by key, confirms what differs, and asks the other method for its opinion. */
final class DetailComparison {
    private static final int REPLAYED_BUDGETS = 4;

    private record Pending(List<Chunk> chunks, MismatchRecheck.Suspect suspect) {}

    private final NodeAccess node;
    private final TableRanges ranges;
    private final ComparisonOptions options;
    private final EvaluatorSelector evaluators;
    private final Supplier<MismatchRecheck> recheck;
    private final Map<Chunk, Outcome> outcomes = new HashMap<>();
    private final List<Pending> pending = new ArrayList<>();

    DetailComparison(NodeAccess node, ComparisonQuery query, TableRanges ranges, ComparisonOptions options) {
        this.node = node;
        this.ranges = ranges;
        this.options = options;
        Comparer server = node.comparer(query, ranges);
        evaluators = new EvaluatorSelector(
                new ServerComparison(server, options.tolerance()), node.replayer(query, ranges), options.method());
        recheck = Suppliers.memoize(
                () -> new MismatchRecheck(server, node.pendingWrites(query.plan()), options.settleTime()));
    }

    /** Reads the chunks once. {@code sample} says whether {@code auto} replays them. */
    void read(List<Chunk> chunks, boolean sample, long keyLimit, BooleanSupplier goOn, DoubleConsumer progress) {
        BatchRunner.comparing(ranges.plan(), keyLimit).run(chunks, batch -> read(batch, sample), goOn, progress);
    }

    /** The outcome of each chunk that was read, once its differences are confirmed. */
    Map<Chunk, Outcome> confirmed() {
        pending.forEach(this::confirm);
        pending.clear();
        return outcomes;
    }

    Optional<String> handedOver() {
        return evaluators.handedOver();
    }

    private void read(BatchRunner.Batch batch, boolean sample) {
        EvaluatorSelector.Counted counted =
                evaluators.count(batch.selection(), sample && batch.rows() <= REPLAYED_BUDGETS * options.budget());
        Map<Boolean, List<Integer>> byDiffering = IntStream.range(
                        0, batch.chunks().size())
                .boxed()
                .collect(Collectors.partitioningBy(index -> counted.counts()
                                .get(index)
                                .mismatch(batch.chunks().get(index).slice().examined())
                                .keys()
                        > 0));
        // Nothing is recorded until all reads of the batch have succeeded, since a batch that fails is read again in
        // halves.
        List<Pending> suspects = new ArrayList<>();
        requireNonNull(byDiffering.get(true)).stream()
                .collect(groupingBy(index -> batch.chunks().get(index).slice().examined()))
                .forEach((kinds, indexes) -> {
                    List<Chunk> chunks =
                            indexes.stream().map(batch.chunks()::get).toList();
                    suspects.add(new Pending(
                            chunks,
                            recheck.get()
                                    .suspect(
                                            new BatchRunner.Batch(chunks, batch.bucket(), 0).selection(),
                                            kinds,
                                            counted.method(),
                                            indexes.stream()
                                                    .map(counted.counts()::get)
                                                    .toList())));
                });
        pending.addAll(suspects);
        requireNonNull(byDiffering.get(false))
                .forEach(index -> outcomes.merge(
                        batch.chunks().get(index),
                        Outcome.of(counted.counts().get(index), counted.method()),
                        Outcome::plus));
    }

    private void confirm(Pending each) {
        List<Outcome> decided = recheck.get().decide(each.suspect());
        for (int index = 0; index < decided.size(); index++) {
            Outcome outcome = decided.get(index);
            Chunk chunk = each.chunks().get(index);
            outcomes.merge(chunk, outcome.with(secondOpinion(outcome, each.suspect(), index, chunk)), Outcome::plus);
        }
    }

    /** The server confirms every difference. Of those that it found itself, the first is replayed too. */
    private Outcome.SecondOpinion secondOpinion(
            Outcome outcome, MismatchRecheck.Suspect suspect, int index, Chunk chunk) {
        Mismatch confirmed = outcome.counts().mismatch(suspect.kinds());
        Mismatch first = suspect.counts().get(index).mismatch(suspect.kinds());
        Supplier<Optional<Mismatch>> replayed = () -> evaluators
                .replay(suspect.selection().withRanges(List.of(chunk.range())))
                .map(counts -> counts.get(0).mismatch(suspect.kinds()));
        if (confirmed.keys() == 0) {
            boolean onlyTheReplaySawIt = suspect.method() == Method.REPLAY
                    && suspect.keys().stream()
                            .noneMatch(key -> key.slice() == chunk.range().from());
            return onlyTheReplaySawIt
                            && stoodStill(chunk)
                            && replayed.get()
                                    .filter(again -> isSame(again, first))
                                    .isPresent()
                            && stoodStill(chunk)
                    ? Outcome.SecondOpinion.DISAGREES
                    : Outcome.SecondOpinion.NONE;
        }
        boolean worthReplaying = chunk.sourceRows() <= options.budget()
                && outcomes.entrySet().stream()
                        .noneMatch(other -> other.getValue()
                                .differsIn(other.getKey().slice().examined()));
        return (suspect.method() == Method.REPLAY
                        ? Optional.of(first)
                        : worthReplaying ? replayed.get() : Optional.<Mismatch>empty())
                .map(other -> isSame(other, confirmed)
                        ? Outcome.SecondOpinion.SAME_DIFFERENCE
                        : other.keys() == 0 && stoodStill(chunk)
                                ? Outcome.SecondOpinion.DISAGREES
                                : Outcome.SecondOpinion.NONE)
                .orElse(Outcome.SecondOpinion.NONE);
    }

    private boolean stoodStill(Chunk chunk) {
        return !node.ranges(ranges.plan(), options.budget())
                .changedSince(ranges.versions(chunk.range()), chunk.range());
    }

    private static boolean isSame(Mismatch one, Mismatch other) {
        return one.keys() == other.keys()
                && one.missingRows() == other.missingRows()
                && one.surplusRows() == other.surplusRows()
                && one.first() == other.first()
                && one.last() == other.last();
    }
}
