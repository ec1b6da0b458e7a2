package io.mvwatch.checks.finding;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a finding rests on.
 *
 * @param facts named figures and texts, in reading order
 * @param difference how the target differs from what its source explains
 * @param witness a few made-up rows on which the definition goes wrong
 * @param query a read-only query that shows the fault
 */
public record Evidence(
        List<Fact> facts,
        @Nullable Difference difference,
        @Nullable Counterexample witness,
        @Nullable String query) {
    public static final Evidence NONE = new Evidence(List.of(), null, null, null);

    /** A fact holds row values if it may quote the data itself, as the text of an exception can. */
    public record Fact(String name, String value, boolean holdsRowValues) {
        public static Fact of(String name, Object value) {
            return new Fact(name, value.toString(), false);
        }
    }

    public Evidence {
        facts = List.copyOf(facts);
    }

    public static Evidence of(@Nullable String query, Fact... facts) {
        return new Evidence(List.of(facts), null, null, query);
    }

    /** The same evidence for readers who may not see the data itself. */
    public Evidence withoutRowValues() {
        return new Evidence(
                facts.stream().filter(fact -> !fact.holdsRowValues()).toList(),
                difference == null ? null : difference.withoutExamples(),
                witness,
                query);
    }
}
