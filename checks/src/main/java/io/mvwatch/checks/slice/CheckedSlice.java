package io.mvwatch.checks.slice;

import io.mvwatch.checks.compare.Range;
import io.mvwatch.checks.compare.Trust;
import io.mvwatch.checks.finding.Slice;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of a slice.
 *
 * @param steps in how many steps it is compared; {@code done} of them have been, and {@code conclusive} had a result
 * @param next the step to take next
 * @param restart the step to take first once the rows have changed: one that differed, if any did
 * @param marks the state of its tables when the first step was taken
 * @param verifiedAt when a step last had a result, also before the rows changed
 */
public record CheckedSlice(
        Range range,
        Trust trust,
        int steps,
        int done,
        int conclusive,
        int next,
        int restart,
        Outcome outcome,
        List<Mark> marks,
        Instant checkedAt,
        @Nullable Instant verifiedAt) {
    public boolean differs() {
        return outcome.state() == Slice.State.DIFFERS;
    }

    /** The slice after its first step, or its first since the rows changed. */
    static CheckedSlice started(
            Piece piece, int steps, Outcome outcome, List<Mark> marks, Instant now, @Nullable Instant verifiedAt) {
        Cut cut = piece.cut();
        int next = (piece.step() + 1) % steps;
        return new CheckedSlice(
                cut.range(),
                cut.trust(),
                steps,
                1,
                outcome.isConclusive() ? 1 : 0,
                next,
                outcome.state() == Slice.State.DIFFERS ? piece.step() : next,
                outcome,
                marks,
                now,
                outcome.isConclusive() ? now : verifiedAt);
    }

    CheckedSlice continued(Piece piece, Outcome more, Instant now) {
        int following = (piece.step() + 1) % steps;
        int first = differs() ? restart : more.state() == Slice.State.DIFFERS ? piece.step() : following;
        return new CheckedSlice(
                range,
                trust,
                steps,
                done + 1,
                conclusive + (more.isConclusive() ? 1 : 0),
                following,
                first,
                outcome.plus(more),
                marks,
                now,
                more.isConclusive() ? now : verifiedAt);
    }
}
