package io.mvwatch.checks.check.incremental;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.ComparisonSql;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.finding.Figures;

/** Says what is wrong in one sentence, without row values. */
record Summaries(ComparisonSql sql, String target) {
    String of(Fault fault) {
        Mismatch mismatch = fault.mismatch();
        TimeKey timeKey = sql.plan().timeKey();
        String when = timeKey == null ? "" : " " + timeKey.describe(mismatch.first(), mismatch.last());
        boolean rowWise = sql.plan().comparison() instanceof Comparison.Rows;
        String keys = Figures.count(rowWise ? mismatch.missingRows() : mismatch.keys(), rowWise ? "row" : "key");
        long rows = Math.abs(mismatch.missingRows() - mismatch.surplusRows());
        boolean unnests =
                sql.plan().inputs().stream().anyMatch(input -> input.analysis().has(ViewAnalysis.Feature.UNNESTS));
        return switch (fault.code()) {
            case POPULATE_GAP, MISSING_ROWS ->
                sql.countsRows()
                        ? Figures.count(rows, unnests ? "array-joined row" : "source row") + when + " never reached "
                                + target + "."
                        : target + " lacks source rows in " + keys + when + ".";
            case SURPLUS_ROWS ->
                sql.countsRows()
                        ? target + " counts " + Figures.count(rows, "row") + when + " that the source does not have."
                        : target + " holds more than the source explains in " + keys + when + ".";
            default ->
                target + " differs from the source in " + keys + when
                        + (mismatch.columns().isEmpty() ? "" : " (" + String.join(", ", mismatch.columns()) + ")")
                        + ".";
        };
    }
}
