package io.mvwatch.checks.look;

import static java.util.stream.Collectors.toCollection;

import io.mvwatch.checks.compare.Selection;
import io.mvwatch.checks.compare.Share;
import io.mvwatch.checks.compare.Tally;
import io.mvwatch.checks.connection.QueryFailure;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Slice;
import io.mvwatch.checks.plan.AuditPlan;
import io.mvwatch.checks.plan.Comparison;
import io.mvwatch.checks.slice.Outcome;
import io.mvwatch.checks.slice.Piece;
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
public final class Looks {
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
    private record Batch(List<Piece> pieces, Share share, long rows) {
        Selection selection() {
            return new Selection(
                    pieces.stream().map(Piece::range).toList(),
                    share,
                    pieces.get(0).cut().trust());
        }

        static Batch of(List<Piece> pieces) {
            return new Batch(
                    pieces,
                    pieces.get(0).share(),
                    pieces.stream()
                            .mapToLong(piece -> Math.max(piece.sourceRows(), piece.targetRows()))
                            .sum());
        }
    }

    private record Pending(List<Piece> pieces, Confirmation.Suspect suspect) {}

    private final AuditPlan plan;
    private final Methods methods;
    private final Confirmation confirmation;
    private final long budget;
    private final boolean sampling;
    private final Map<Piece, Outcome> outcomes = new HashMap<>();
    private final List<Pending> pending = new ArrayList<>();
    private long batchRows = FIRST_BATCH_ROWS;

    /** {@code sampling} says whether the pieces are a sample, which {@code auto} replays. */
    public Looks(AuditPlan plan, Methods methods, Confirmation confirmation, long budget, boolean sampling) {
        this.plan = plan;
        this.methods = methods;
        this.confirmation = confirmation;
        this.budget = budget;
        this.sampling = sampling;
    }

    /** Tells {@code progress} the share of the pieces that is done. */
    public Map<Piece, Outcome> compare(List<Piece> pieces, long keyLimit, DoubleConsumer progress) {
        Deque<Piece> waiting = pieces.stream()
                .sorted(Comparator.comparing((Piece piece) -> piece.cut().trust())
                        .thenComparing(piece -> piece.share().of())
                        .thenComparing(piece -> piece.share().index())
                        .thenComparing(piece -> piece.range().from()))
                .collect(toCollection(ArrayDeque::new));
        while (!waiting.isEmpty()) {
            Batch batch = next(waiting, keyLimit);
            long started = System.nanoTime();
            look(batch);
            double seconds = Math.max(0.01, (System.nanoTime() - started) / 1e9);
            batchRows = Math.min(4 * batchRows, Math.max(SMALLEST_TO_SPLIT, (long)
                    (Math.max(batch.rows(), batchRows / 4) * BATCH_SECONDS / seconds)));
            progress.accept(1 - (double) waiting.size() / pieces.size());
        }
        pending.forEach(this::confirm);
        return outcomes;
    }

    private Batch next(Deque<Piece> waiting, long keyLimit) {
        Piece first = waiting.pop();
        List<Piece> pieces = new ArrayList<>(List.of(first));
        long rows = first.sourceRows();
        long keys = keys(first);
        for (Piece piece = waiting.peek();
                piece != null
                        && piece.share().equals(first.share())
                        && piece.cut().trust() == first.cut().trust();
                piece = waiting.peek()) {
            rows += piece.sourceRows();
            keys += keys(piece);
            if (rows > batchRows || keys > keyLimit) {
                break;
            }
            pieces.add(waiting.pop());
        }
        return Batch.of(pieces);
    }

    private long keys(Piece piece) {
        return plan.comparison() instanceof Comparison.Groups
                ? piece.targetRows()
                : Math.max(piece.sourceRows(), piece.targetRows());
    }

    private void look(Batch batch) {
        Methods.Look look;
        try {
            look = methods.look(batch.selection(), sampling && batch.rows() <= REPLAYED_BUDGETS * budget);
        } catch (QueryFailure | LimitException failure) {
            boolean tooLarge = !(failure instanceof QueryFailure refused)
                    || refused.kind() == QueryFailure.Kind.MEMORY
                    || refused.kind() == QueryFailure.Kind.TIMEOUT;
            List<Batch> halves = tooLarge && batch.rows() >= SMALLEST_TO_SPLIT ? halves(batch) : List.of();
            if (halves.isEmpty()) {
                throw failure;
            }
            batchRows = Math.min(batchRows, batch.rows() / 2);
            halves.forEach(this::look);
            return;
        }
        List<Piece> differing = new ArrayList<>();
        List<Tally> tallies = new ArrayList<>();
        for (int index = 0; index < batch.pieces().size(); index++) {
            Tally tally = look.tallies().get(index);
            if (tally.mismatch().keys() == 0) {
                outcomes.merge(batch.pieces().get(index), Outcome.undisputed(tally, look.method()), Outcome::plus);
            } else {
                differing.add(batch.pieces().get(index));
                tallies.add(tally);
            }
        }
        if (!differing.isEmpty()) {
            pending.add(new Pending(
                    differing,
                    confirmation.suspect(new Batch(differing, batch.share(), 0).selection(), look.method(), tallies)));
        }
    }

    private List<Batch> halves(Batch batch) {
        List<Piece> pieces = batch.pieces();
        if (pieces.size() > 1) {
            return List.of(
                    Batch.of(pieces.subList(0, pieces.size() / 2)),
                    Batch.of(pieces.subList(pieces.size() / 2, pieces.size())));
        }
        return plan.sourceKeys().isEmpty() || batch.share().of() >= MOST_SHARES
                ? List.of()
                : batch.share().halves().stream()
                        .map(share -> new Batch(pieces, share, batch.rows() / 2))
                        .toList();
    }

    private void confirm(Pending each) {
        Confirmation.Suspect suspect = each.suspect();
        List<Outcome> decided = confirmation.decide(suspect);
        for (int index = 0; index < decided.size(); index++) {
            Outcome outcome = decided.get(index);
            if (outcome.state() == Slice.State.DIFFERS) {
                outcome =
                        withSecondOpinion(outcome, suspect, index, each.pieces().get(index));
            }
            outcomes.merge(each.pieces().get(index), outcome, Outcome::plus);
        }
    }

    /** Of what the server found, the first piece is replayed too; a replay's finding already has the server's word. */
    private Outcome withSecondOpinion(Outcome outcome, Confirmation.Suspect suspect, int index, Piece piece) {
        Tally first = suspect.tallies().get(index);
        Optional<Tally> replayed = Optional.of(first).filter(unused -> suspect.method() == Method.REPLAY);
        if (replayed.isEmpty()
                && piece.sourceRows() <= budget
                && outcomes.values().stream().noneMatch(other -> other.state() == Slice.State.DIFFERS)) {
            replayed = methods.replay(suspect.selection().withRanges(List.of(piece.range())))
                    .map(tallies -> tallies.get(0));
        }
        String note = replayed.map(Tally::mismatch)
                .map(mismatch ->
                        mismatch.equals(outcome.tally().mismatch()) ? REPLAYED : mismatch.keys() == 0 ? DISPUTED : null)
                .orElse(null);
        return new Outcome(outcome.state(), outcome.method(), outcome.tally(), outcome.examples(), note);
    }
}
