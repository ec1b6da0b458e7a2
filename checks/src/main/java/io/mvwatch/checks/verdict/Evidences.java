package io.mvwatch.checks.verdict;

import io.mvwatch.checks.compare.ComparedKey;
import io.mvwatch.checks.compare.Comparer;
import io.mvwatch.checks.compare.ComparisonSql;
import io.mvwatch.checks.compare.Mismatch;
import io.mvwatch.checks.compare.Range;
import io.mvwatch.checks.compare.Selection;
import io.mvwatch.checks.compare.Share;
import io.mvwatch.checks.compare.Trust;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.plan.Axis;
import io.mvwatch.checks.plan.Comparison;
import io.mvwatch.checks.slice.Cut;
import io.mvwatch.checks.slice.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Collects what a data finding rests on. */
record Evidences(ComparisonSql sql, boolean hideRowValues) {
    private static final int MOST_EXAMPLES = 10;
    private static final int MOST_RANGES_IN_QUERY = 20;

    Evidence of(Fault fault, List<Evidence.Fact> more) {
        Mismatch mismatch = fault.mismatch();
        Axis axis = sql.plan().axis();
        List<ComparedKey> examples = fault.slices().values().stream()
                .flatMap(outcome -> outcome.examples().stream())
                .limit(MOST_EXAMPLES)
                .toList();
        boolean wholeRows = sql.plan().comparison() instanceof Comparison.Rows;
        List<String> columns = wholeRows && fault.code() != FindingCode.VALUE_MISMATCH ? List.of() : mismatch.columns();
        Difference difference = new Difference(
                axis == null ? null : axis.range(mismatch.first(), mismatch.last() + axis.step()),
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
        Trust trust = fault.slices().keySet().iterator().next().trust();
        List<Range> ranges = fault.slices().keySet().stream()
                .filter(cut -> cut.trust() == trust)
                .map(Cut::range)
                .toList();
        Evidence evidence = new Evidence(
                facts,
                difference,
                null,
                sql.forUser(new Selection(
                        Range.joined(ranges).stream()
                                .limit(MOST_RANGES_IN_QUERY)
                                .toList(),
                        Share.WHOLE,
                        trust)));
        return hideRowValues ? evidence.withoutRowValues() : evidence;
    }
}
