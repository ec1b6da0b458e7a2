package io.mvwatch.checks.check.data;

import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.finding.FindingCode;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/** The slices of a target that differ in one way, in order. They are one finding, however many they are. */
record DifferingSlices(FindingCode code, Map<Slice, Mismatch> slices) {
    Mismatch mismatch() {
        return slices.values().stream().reduce(Mismatch.NONE, Mismatch::plus);
    }

    /** The rows that are missing or in surplus. Those that are only counted under another key cancel out. */
    long rows() {
        Mismatch mismatch = mismatch();
        long net = mismatch.missingRows() - mismatch.surplusRows();
        return code == FindingCode.SURPLUS_ROWS ? Math.abs(net) : isMissing() && net > 0 ? net : mismatch.missingRows();
    }

    Slice first() {
        return slices.keySet().iterator().next();
    }

    boolean isMissing() {
        return code == FindingCode.MISSING_ROWS || code == FindingCode.POPULATE_GAP;
    }

    /** The same in only those slices; empty if there are none. */
    Optional<DifferingSlices> where(BiPredicate<Slice, Mismatch> wanted) {
        Map<Slice, Mismatch> kept = new LinkedHashMap<>(slices);
        kept.entrySet().removeIf(slice -> !wanted.test(slice.getKey(), slice.getValue()));
        return kept.isEmpty() ? Optional.empty() : Optional.of(new DifferingSlices(code, kept));
    }

    DifferingSlices plus(DifferingSlices other) {
        Map<Slice, Mismatch> both =
                new TreeMap<>(Comparator.comparingLong(slice -> slice.range().from()));
        both.putAll(slices);
        both.putAll(other.slices);
        return new DifferingSlices(code == other.code ? code : FindingCode.VALUE_MISMATCH, both);
    }
}
