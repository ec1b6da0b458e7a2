package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.parts.PartitionVersion;
import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.recheck.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of a slice that was compared key by key.
 *
 * @param steps in how many steps it is compared; {@code done} of them have been, and {@code settled} had a result
 * @param next the step to take next
 * @param restart the step to take first once the rows have changed: one that differed, if any did
 * @param versions the state of its tables when the first step was taken
 * @param agreedAt when a step last agreed, also before the rows changed
 */
public record CheckedSlice(
        Range range,
        Set<DifferenceKind> examined,
        int steps,
        int done,
        int settled,
        int next,
        int restart,
        Outcome outcome,
        List<PartitionVersion> versions,
        Instant checkedAt,
        @Nullable Instant agreedAt) {
    public boolean differs() {
        return outcome.differsIn(examined);
    }

    public boolean allStepsDone() {
        return done >= steps;
    }

    /** The slice after its first step, or its first since the rows changed. */
    static CheckedSlice started(
            Chunk chunk, Outcome outcome, List<PartitionVersion> versions, Instant now, @Nullable Instant agreedAt) {
        Slice slice = chunk.slice();
        int next = (chunk.step() + 1) % chunk.steps();
        return new CheckedSlice(
                slice.range(),
                slice.examined(),
                chunk.steps(),
                1,
                outcome.unsettled() == null ? 1 : 0,
                next,
                outcome.differsIn(slice.examined()) ? chunk.step() : next,
                outcome,
                versions,
                now,
                agrees(outcome) ? now : agreedAt);
    }

    CheckedSlice continued(Chunk chunk, Outcome more, Instant now) {
        int following = (chunk.step() + 1) % steps;
        int first = differs() ? restart : more.differsIn(examined) ? chunk.step() : following;
        return new CheckedSlice(
                range,
                examined,
                steps,
                done + 1,
                settled + (more.unsettled() == null ? 1 : 0),
                following,
                first,
                outcome.plus(more),
                versions,
                now,
                agrees(more) ? now : agreedAt);
    }

    /** Some key must have been found equal: agreement on nothing is no evidence. */
    private static boolean agrees(Outcome outcome) {
        Mismatch expired = outcome.counts().mismatch(Set.of(DifferenceKind.EXPIRED));
        return outcome.unsettled() == null
                && outcome.counts().mismatch(DifferenceKind.ALL).keys() == expired.keys()
                && outcome.counts().keys() > expired.keys();
    }
}
