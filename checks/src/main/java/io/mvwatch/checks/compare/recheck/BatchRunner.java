package io.mvwatch.checks.compare.recheck;

import static java.util.stream.Collectors.toCollection;

import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.HashBucket;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.sampling.Chunk;
import io.mvwatch.checks.compare.sampling.Outcome;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.engine.error.LimitException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleConsumer;

/** Compares pieces in batches sized by time, splits what is too large for the server, and confirms what differs. */
public final class BatchRunner {
    /** The note on an outcome for which the two methods gave different results. */
    public static final String DISPUTED =
            "the reference engine and the server disagree; the fault is mvwatch's, and the server's result stands";

    /** The note on a difference that both methods found alike. */
    public static final String REPLAYED = "the server and the reference engine find the same difference";

    private static final long FIRST_BATCH_ROWS = 32_000_000;
    private static final double BATCH_SECONDS = 10;
    private static final long SMALLEST_TO_SPLIT = 200_000;
    private static final int MOST_SHARES = 1 << 16;
    private static final int REPLAYED_BUDGETS = 4;

    /** Pieces that one query compares; after a split, only a share of the keys of one. */
    private record Batch(List<Chunk> chunks, HashBucket share, long rows) {
        Selection selection() {
            return new Selection(
                    chunks.stream().map(Chunk::range).toList(),
                    share,
                    chunks.get(0).cut().mode());
        }

        static Batch of(List<Chunk> chunks) {
            return new Batch(
                    chunks,
                    chunks.get(0).share(),
                    chunks.stream()
                            .mapToLong(chunk -> Math.max(chunk.sourceRows(), chunk.targetRows()))
                            .sum());
        }
    }

    private record Pending(List<Chunk> chunks, MismatchRecheck.Suspect suspect) {}

    private final AuditPlan plan;
    private final EvaluatorSelector methods;
    private final MismatchRecheck confirmation;
    private final long budget;
    private final boolean sampling;
    private final Map<Chunk, Outcome> outcomes = new HashMap<>();
    private final List<Pending> pending = new ArrayList<>();
    private long batchRows = FIRST_BATCH_ROWS;

    /** {@code sampling} says whether the pieces are a sample, which {@code auto} replays. */
    public BatchRunner(
            AuditPlan plan, EvaluatorSelector methods, MismatchRecheck confirmation, long budget, boolean sampling) {
        this.plan = plan;
        this.methods = methods;
        this.confirmation = confirmation;
        this.budget = budget;
        this.sampling = sampling;
    }

    /** Tells {@code progress} the share of the pieces that is done. */
    public Map<Chunk, Outcome> compare(List<Chunk> chunks, long keyLimit, DoubleConsumer progress) {
        Deque<Chunk> waiting = chunks.stream()
                .sorted(Comparator.comparing((Chunk chunk) -> chunk.cut().mode())
                        .thenComparing(chunk -> chunk.share().of())
                        .thenComparing(chunk -> chunk.share().index())
                        .thenComparing(chunk -> chunk.range().from()))
                .collect(toCollection(ArrayDeque::new));
        while (!waiting.isEmpty()) {
            Batch batch = next(waiting, keyLimit);
            long started = System.nanoTime();
            look(batch);
            double seconds = Math.max(0.01, (System.nanoTime() - started) / 1e9);
            batchRows = Math.min(4 * batchRows, Math.max(SMALLEST_TO_SPLIT, (long)
                    (Math.max(batch.rows(), batchRows / 4) * BATCH_SECONDS / seconds)));
            progress.accept(1 - (double) waiting.size() / chunks.size());
        }
        pending.forEach(this::confirm);
        return outcomes;
    }

    private Batch next(Deque<Chunk> waiting, long keyLimit) {
        Chunk first = waiting.pop();
        List<Chunk> chunks = new ArrayList<>(List.of(first));
        long rows = first.sourceRows();
        long keys = keys(first);
        for (Chunk chunk = waiting.peek();
                chunk != null
                        && chunk.share().equals(first.share())
                        && chunk.cut().mode() == first.cut().mode();
                chunk = waiting.peek()) {
            rows += chunk.sourceRows();
            keys += keys(chunk);
            if (rows > batchRows || keys > keyLimit) {
                break;
            }
            chunks.add(waiting.pop());
        }
        return Batch.of(chunks);
    }

    private long keys(Chunk chunk) {
        return plan.comparison() instanceof Comparison.Groups
                ? chunk.targetRows()
                : Math.max(chunk.sourceRows(), chunk.targetRows());
    }

    private void look(Batch batch) {
        EvaluatorSelector.Look look;
        try {
            look = methods.look(batch.selection(), sampling && batch.rows() <= REPLAYED_BUDGETS * budget);
        } catch (QueryFailure | LimitException failure) {
            boolean tooLarge = !(failure instanceof QueryFailure refused) || refused.isTooLarge();
            List<Batch> halves = tooLarge && batch.rows() >= SMALLEST_TO_SPLIT ? halves(batch) : List.of();
            if (halves.isEmpty()) {
                throw failure;
            }
            batchRows = Math.min(batchRows, batch.rows() / 2);
            halves.forEach(this::look);
            return;
        }
        List<Chunk> differing = new ArrayList<>();
        List<ComparisonCounts> tallies = new ArrayList<>();
        for (int index = 0; index < batch.chunks().size(); index++) {
            ComparisonCounts counts = look.tallies().get(index);
            if (counts.mismatch().keys() == 0) {
                outcomes.merge(batch.chunks().get(index), Outcome.undisputed(counts, look.method()), Outcome::plus);
            } else {
                differing.add(batch.chunks().get(index));
                tallies.add(counts);
            }
        }
        if (!differing.isEmpty()) {
            pending.add(new Pending(
                    differing,
                    confirmation.suspect(new Batch(differing, batch.share(), 0).selection(), look.method(), tallies)));
        }
    }

    private List<Batch> halves(Batch batch) {
        List<Chunk> chunks = batch.chunks();
        if (chunks.size() > 1) {
            return List.of(
                    Batch.of(chunks.subList(0, chunks.size() / 2)),
                    Batch.of(chunks.subList(chunks.size() / 2, chunks.size())));
        }
        return plan.sourceKeys().isEmpty() || batch.share().of() >= MOST_SHARES
                ? List.of()
                : batch.share().halves().stream()
                        .map(share -> new Batch(chunks, share, batch.rows() / 2))
                        .toList();
    }

    private void confirm(Pending each) {
        MismatchRecheck.Suspect suspect = each.suspect();
        List<Outcome> decided = confirmation.decide(suspect);
        for (int index = 0; index < decided.size(); index++) {
            Outcome outcome = decided.get(index);
            if (outcome.state() == SliceReport.State.DIFFERS) {
                outcome =
                        withSecondOpinion(outcome, suspect, index, each.chunks().get(index));
            }
            outcomes.merge(each.chunks().get(index), outcome, Outcome::plus);
        }
    }

    /** Of what the server found, the first piece is replayed too; a replay's finding already has the server's word. */
    private Outcome withSecondOpinion(Outcome outcome, MismatchRecheck.Suspect suspect, int index, Chunk chunk) {
        ComparisonCounts first = suspect.tallies().get(index);
        Optional<ComparisonCounts> replayed = Optional.of(first).filter(unused -> suspect.method() == Method.REPLAY);
        if (replayed.isEmpty()
                && chunk.sourceRows() <= budget
                && outcomes.values().stream().noneMatch(other -> other.state() == SliceReport.State.DIFFERS)) {
            replayed = methods.replay(suspect.selection().withRanges(List.of(chunk.range())))
                    .map(tallies -> tallies.get(0));
        }
        String note = replayed.map(ComparisonCounts::mismatch)
                .map(mismatch -> mismatch.equals(outcome.counts().mismatch())
                        ? REPLAYED
                        : mismatch.keys() == 0 ? DISPUTED : null)
                .orElse(null);
        return new Outcome(outcome.state(), outcome.method(), outcome.counts(), outcome.examples(), note);
    }
}
