package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.query.ComparedKey;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.SliceReport;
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
        SliceReport.State state,
        Method method,
        ComparisonCounts counts,
        List<ComparedKey> examples,
        @Nullable String note) {
    private static final int MOST_EXAMPLES = 10;
    private static final List<SliceReport.State> WORST_FIRST = List.of(
            SliceReport.State.DIFFERS,
            SliceReport.State.UNSETTLED,
            SliceReport.State.CANNOT_CHECK,
            SliceReport.State.AGREES);

    public Outcome {
        examples = examples.stream().limit(MOST_EXAMPLES).toList();
    }

    /** The outcome of a look that found no difference that counts. */
    public static Outcome undisputed(ComparisonCounts counts, Method method) {
        return new Outcome(
                counts.excused() > 0 ? SliceReport.State.CANNOT_CHECK : SliceReport.State.AGREES,
                method,
                counts,
                List.of(),
                null);
    }

    public Outcome plus(Outcome other) {
        Outcome worse = WORST_FIRST.indexOf(state) <= WORST_FIRST.indexOf(other.state) ? this : other;
        return new Outcome(
                worse.state,
                method == other.method ? method : Method.SERVER,
                counts.plus(other.counts),
                Stream.concat(examples.stream(), other.examples.stream()).toList(),
                note != null ? note : other.note);
    }

    public Outcome withoutExamples() {
        return new Outcome(state, method, counts, List.of(), note);
    }

    public boolean isConclusive() {
        return state == SliceReport.State.AGREES || state == SliceReport.State.DIFFERS;
    }
}
