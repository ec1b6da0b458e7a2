package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.query.ComparisonMode;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.finding.SliceReport;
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
        ComparisonMode mode,
        int steps,
        int done,
        int conclusive,
        int next,
        int restart,
        Outcome outcome,
        List<PartitionVersion> marks,
        Instant checkedAt,
        @Nullable Instant verifiedAt) {
    public boolean differs() {
        return outcome.state() == SliceReport.State.DIFFERS;
    }

    /** The slice after its first step, or its first since the rows changed. */
    static CheckedSlice started(
            Chunk chunk,
            int steps,
            Outcome outcome,
            List<PartitionVersion> marks,
            Instant now,
            @Nullable Instant verifiedAt) {
        Slice cut = chunk.cut();
        int next = (chunk.step() + 1) % steps;
        return new CheckedSlice(
                cut.range(),
                cut.mode(),
                steps,
                1,
                outcome.isConclusive() ? 1 : 0,
                next,
                outcome.state() == SliceReport.State.DIFFERS ? chunk.step() : next,
                outcome,
                marks,
                now,
                outcome.isConclusive() ? now : verifiedAt);
    }

    CheckedSlice continued(Chunk chunk, Outcome more, Instant now) {
        int following = (chunk.step() + 1) % steps;
        int first = differs() ? restart : more.state() == SliceReport.State.DIFFERS ? chunk.step() : following;
        return new CheckedSlice(
                range,
                mode,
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
