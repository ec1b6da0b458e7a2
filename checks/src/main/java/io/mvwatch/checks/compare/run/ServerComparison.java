package io.mvwatch.checks.compare.run;

import io.mvwatch.checks.compare.query.ChecksumQuery;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Compares on the server: by checksums where the plan has them, and key by key in the ranges where they differ. */
final class ServerComparison {
    private final Comparer comparer;
    private @Nullable ChecksumQuery checksums;
    private boolean allAgreed = true;

    ServerComparison(Comparer comparer, double tolerance) {
        this.comparer = comparer;
        checksums = ChecksumQuery.of(comparer.query().plan(), tolerance).orElse(null);
    }

    /** The figures of each of the selection's ranges, in order. */
    List<ComparisonCounts> counts(Selection selection) {
        if (checksums == null) {
            return comparer.counts(selection);
        }
        List<Range> ranges = selection.ranges();
        List<ComparisonCounts> counts = new ArrayList<>(Collections.nCopies(ranges.size(), ComparisonCounts.EMPTY));
        SortedSet<Integer> differing = new TreeSet<>();
        for (ChecksumQuery.Checked range : checked(checksums, selection)) {
            if (range.agrees() == 0) {
                differing.add(range.slice());
            } else {
                counts.set(
                        range.slice(),
                        new ComparisonCounts(range.targetRows(), range.rows(), range.rows(), List.of(), Map.of()));
            }
        }
        if (!differing.isEmpty()) {
            Iterator<ComparisonCounts> byKey = comparer.counts(selection.withRanges(
                            differing.stream().map(ranges::get).toList()))
                    .iterator();
            differing.forEach(index -> counts.set(index, byKey.next()));
        }
        // Where most ranges have to be read twice, the checksums cost more than they save.
        checksums = 2 * differing.size() > ranges.size() ? null : checksums;
        return counts;
    }

    private List<ChecksumQuery.Checked> checked(ChecksumQuery query, Selection selection) {
        if (allAgreed && selection.ranges().size() > 1) {
            List<ChecksumQuery.Checked> together =
                    comparer.evaluator().rows(query.ofAllRanges(selection), selection, ChecksumQuery.Checked.class);
            allAgreed = together.stream().allMatch(range -> range.agrees() != 0);
            if (allAgreed) {
                return together;
            }
        }
        return comparer.evaluator().rows(query.ofEachRange(selection), selection, ChecksumQuery.Checked.class);
    }
}
