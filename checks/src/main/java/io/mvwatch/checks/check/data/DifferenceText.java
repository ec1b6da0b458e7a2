package io.mvwatch.checks.check.data;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.ComparedKey;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.KeyTables;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.recheck.Outcome;
import io.mvwatch.checks.compare.retention.Retention;
import io.mvwatch.checks.compare.run.ComparedTarget;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.engine.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Says what differs: in one sentence without row values, and as evidence. */
record DifferenceText(ComparedTarget compared, String target) {
    private static final int MOST_EXAMPLES = 10;
    private static final int MOST_RANGES_IN_QUERY = 20;

    String summary(DifferingSlices difference) {
        Mismatch mismatch = difference.mismatch();
        AuditPlan plan = compared.plan();
        boolean countsRows = compared.query().countsRows();
        TimeKey timeKey = plan.timeKey();
        String when = timeKey == null ? "" : " " + timeKey.describe(mismatch.first(), mismatch.last());
        boolean rowWise = plan.comparison() instanceof Comparison.Rows;
        String atLeast = isLowerBound(difference) ? "at least " : "";
        String keys =
                atLeast + Figures.count(rowWise ? mismatch.missingRows() : mismatch.keys(), rowWise ? "row" : "key");
        long rows = difference.rows();
        boolean unnests =
                plan.inputs().stream().anyMatch(input -> input.analysis().has(ViewAnalysis.Feature.UNNESTS));
        return switch (difference.code()) {
            case POPULATE_GAP, MISSING_ROWS ->
                countsRows
                        ? (atLeast.isEmpty() ? "" : "At least ")
                                + Figures.count(rows, unnests ? "array-joined row" : "source row") + when
                                + " never reached " + target + "."
                        : target + " lacks source rows in " + keys + when + ".";
            case SURPLUS_ROWS ->
                countsRows
                        ? target + " counts " + atLeast + Figures.count(rows, "row") + when
                                + " that the source does not have."
                        : target + " holds more than the source explains in " + keys + when + ".";
            default ->
                target + " differs from the source in " + keys + when
                        + (mismatch.columns().isEmpty() ? "" : " (" + String.join(", ", mismatch.columns()) + ")")
                        + ".";
        };
    }

    Evidence evidence(DifferingSlices difference, List<Evidence.Fact> more) {
        Mismatch mismatch = difference.mismatch();
        ComparisonQuery query = compared.query();
        TimeKey timeKey = compared.plan().timeKey();
        Set<DifferenceKind> kinds =
                compared.retention().kinds(difference.first().range(), Retention.Meaning.FAULT);
        List<ComparedKey> examples = difference.slices().keySet().stream()
                .flatMap(slice -> outcome(slice).examples().stream()
                        .filter(key -> compared.retention().meaning(slice.range(), requireNonNull(key.kind()))
                                == Retention.Meaning.FAULT))
                .limit(MOST_EXAMPLES)
                .toList();
        boolean wholeRows = compared.plan().comparison() instanceof Comparison.Rows;
        List<String> columns =
                wholeRows && difference.code() != FindingCode.VALUE_MISMATCH ? List.of() : mismatch.columns();
        long rows = difference.rows();
        List<Evidence.Fact> facts = new ArrayList<>(more);
        switch (difference.slices().keySet().stream()
                .map(slice -> outcome(slice).secondOpinion())
                .max(Comparator.naturalOrder())
                .orElseThrow()) {
            case SAME_DIFFERENCE ->
                facts.add(Evidence.Fact.of(
                        "second opinion", "the server and the reference engine find the same difference"));
            case DISAGREES ->
                facts.add(Evidence.Fact.of(
                        "second opinion",
                        "the reference engine and the server disagree, so one of them has a bug: please report this"));
            case NONE -> {}
        }
        List<Range> ranges = Range.joined(difference.slices().keySet().stream()
                .map(Slice::range)
                .filter(range -> compared.retention()
                        .kinds(range, Retention.Meaning.FAULT)
                        .containsAll(kinds))
                .toList());
        return new Evidence(
                facts,
                new Difference(
                        timeKey == null ? null : timeKey.range(mismatch.first(), mismatch.last() + timeKey.step()),
                        mismatch.keys(),
                        query.countsRows() ? Long.valueOf(rows) : null,
                        columns,
                        KeyTables.of(
                                query, examples, column -> wholeRows || columns.isEmpty() || columns.contains(column))),
                null,
                Sql.print(query.forUser(
                        Selection.EVERYTHING.withRanges(
                                ranges.stream().limit(MOST_RANGES_IN_QUERY).toList()),
                        kinds)));
    }

    /** Whether some keys beside the confirmed ones differ too, or were not compared yet. */
    boolean isLowerBound(DifferingSlices difference) {
        return difference.slices().keySet().stream()
                        .anyMatch(slice -> !compared.tracker().isComparedInDetail(slice)
                                || outcome(slice).unsettled() != null)
                || compared.tracker().comparable().stream()
                        .anyMatch(slice -> compared.tracker().isSuspect(slice)
                                && !Collections.disjoint(
                                        compared.tracker()
                                                .currentTotals(slice)
                                                .orElseThrow()
                                                .differences(),
                                        compared.retention().kinds(slice.range(), Retention.Meaning.FAULT)));
    }

    private Outcome outcome(Slice slice) {
        return compared.tracker().latest(slice).orElseThrow().outcome();
    }
}
