package io.mvwatch.checks.slice;

import io.mvwatch.checks.compare.ComparedKey;
import io.mvwatch.checks.compare.Tally;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Slice;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the comparison of some keys came to.
 *
 * @param examples some of the keys that are confirmed to differ
 * @param note what the report should say of how it came about
 */
public record Outcome(
        Slice.State state,
        Method method,
        Tally tally,
        List<ComparedKey> examples,
        @Nullable String note) {
    private static final int MOST_EXAMPLES = 10;
    private static final List<Slice.State> WORST_FIRST =
            List.of(Slice.State.DIFFERS, Slice.State.UNSETTLED, Slice.State.CANNOT_CHECK, Slice.State.AGREES);

    public Outcome {
        examples = examples.stream().limit(MOST_EXAMPLES).toList();
    }

    /** The outcome of a look that found no difference that counts. */
    public static Outcome undisputed(Tally tally, Method method) {
        return new Outcome(
                tally.excused() > 0 ? Slice.State.CANNOT_CHECK : Slice.State.AGREES, method, tally, List.of(), null);
    }

    public Outcome plus(Outcome other) {
        Outcome worse = WORST_FIRST.indexOf(state) <= WORST_FIRST.indexOf(other.state) ? this : other;
        return new Outcome(
                worse.state,
                method == other.method ? method : Method.SERVER,
                tally.plus(other.tally),
                Stream.concat(examples.stream(), other.examples.stream()).toList(),
                note != null ? note : other.note);
    }

    public Outcome withoutExamples() {
        return new Outcome(state, method, tally, List.of(), note);
    }

    public boolean isConclusive() {
        return state == Slice.State.AGREES || state == Slice.State.DIFFERS;
    }
}
