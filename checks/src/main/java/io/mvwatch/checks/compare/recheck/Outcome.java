package io.mvwatch.checks.compare.recheck;

import io.mvwatch.checks.compare.query.ComparedKey;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.finding.Method;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the comparison of some keys came to.
 *
 * @param counts with the differences that were confirmed, and those of kinds that were not examined
 * @param examples some of the keys that are confirmed to differ
 * @param unsettled why some keys that differed could be neither confirmed nor cleared
 */
public record Outcome(
        Method method,
        ComparisonCounts counts,
        List<ComparedKey> examples,
        @Nullable Unsettled unsettled,
        SecondOpinion secondOpinion) {
    private static final int MOST_EXAMPLES = 10;

    /**
     * Why keys could be neither confirmed nor cleared.
     *
     * @param withinArrivals whether the keys were being written all the time, and the target stayed between what the
     *     source held before and after; that leaves room only for a fault smaller than what arrived meanwhile
     */
    public record Unsettled(String why, boolean withinArrivals) {}

    /** What the other method says, weakest first. */
    public enum SecondOpinion {
        NONE,
        SAME_DIFFERENCE,
        DISAGREES
    }

    public Outcome {
        examples = examples.stream().limit(MOST_EXAMPLES).toList();
    }

    public static Outcome of(ComparisonCounts counts, Method method) {
        return new Outcome(method, counts, List.of(), null, SecondOpinion.NONE);
    }

    public Outcome plus(Outcome other) {
        return new Outcome(
                method == other.method ? method : Method.SERVER,
                counts.plus(other.counts),
                Stream.concat(examples.stream(), other.examples.stream()).toList(),
                unsettled == null || (unsettled.withinArrivals() && other.unsettled != null)
                        ? other.unsettled
                        : unsettled,
                Collections.max(List.of(secondOpinion, other.secondOpinion)));
    }

    public Outcome with(SecondOpinion opinion) {
        return new Outcome(method, counts, examples, unsettled, opinion);
    }

    public Outcome withoutExamples() {
        return new Outcome(method, counts, List.of(), unsettled, secondOpinion);
    }

    public boolean differsIn(Set<DifferenceKind> kinds) {
        return counts.mismatch(kinds).keys() > 0;
    }
}
