package io.mvwatch.checks.check.incremental;

import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.ComparedKey;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonMode;
import io.mvwatch.checks.compare.query.ComparisonSql;
import io.mvwatch.checks.compare.query.HashBucket;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.sampling.Outcome;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.FindingCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Collects what a data finding rests on. */
record Evidences(ComparisonSql sql, boolean hideRowValues) {
    private static final int MOST_EXAMPLES = 10;
    private static final int MOST_RANGES_IN_QUERY = 20;

    Evidence of(Fault fault, List<Evidence.Fact> more) {
        Mismatch mismatch = fault.mismatch();
        TimeKey timeKey = sql.plan().timeKey();
        List<ComparedKey> examples = fault.slices().values().stream()
                .flatMap(outcome -> outcome.examples().stream())
                .limit(MOST_EXAMPLES)
                .toList();
        boolean wholeRows = sql.plan().comparison() instanceof Comparison.Rows;
        List<String> columns = wholeRows && fault.code() != FindingCode.VALUE_MISMATCH ? List.of() : mismatch.columns();
        Difference difference = new Difference(
                timeKey == null ? null : timeKey.range(mismatch.first(), mismatch.last() + timeKey.step()),
                mismatch.keys(),
                sql.countsRows()
                        ? Long.valueOf(
                                fault.code() == FindingCode.VALUE_MISMATCH
                                        ? mismatch.missingRows()
                                        : Math.abs(mismatch.missingRows() - mismatch.surplusRows()))
                        : null,
                columns,
                Comparer.table(sql, examples, column -> wholeRows || columns.isEmpty() || columns.contains(column)));
        List<Evidence.Fact> facts = new ArrayList<>(more);
        fault.slices().values().stream()
                .map(Outcome::note)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(note -> facts.add(Evidence.Fact.of("second opinion", note)));
        ComparisonMode mode = fault.slices().keySet().iterator().next().mode();
        List<Range> ranges = fault.slices().keySet().stream()
                .filter(cut -> cut.mode() == mode)
                .map(Slice::range)
                .toList();
        Evidence evidence = new Evidence(
                facts,
                difference,
                null,
                sql.forUser(new Selection(
                        Range.joined(ranges).stream()
                                .limit(MOST_RANGES_IN_QUERY)
                                .toList(),
                        HashBucket.WHOLE,
                        mode)));
        return hideRowValues ? evidence.withoutRowValues() : evidence;
    }
}
