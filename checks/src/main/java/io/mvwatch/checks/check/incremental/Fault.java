package io.mvwatch.checks.check.incremental;

import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.sampling.Outcome;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.finding.FindingCode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The slices of a target that differ in one way, in order. One fault is one finding, however many slices it spans. */
record Fault(FindingCode code, Map<Slice, Outcome> slices) {
    Mismatch mismatch() {
        return slices.values().stream()
                .map(outcome -> outcome.counts().mismatch())
                .reduce(Mismatch.NONE, Mismatch::plus);
    }

    /** The same fault in only those slices; empty if there are none. */
    Optional<Fault> where(Predicate<Mismatch> wanted) {
        Map<Slice, Outcome> kept = new LinkedHashMap<>(slices);
        kept.values().removeIf(outcome -> !wanted.test(outcome.counts().mismatch()));
        return kept.isEmpty() ? Optional.empty() : Optional.of(new Fault(code, kept));
    }
}
