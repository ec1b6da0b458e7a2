package io.mvwatch.checks.verdict;

import io.mvwatch.checks.compare.ComparisonSql;
import io.mvwatch.checks.compare.Mismatch;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.plan.Axis;
import io.mvwatch.checks.plan.Comparison;
import io.mvwatch.checks.shape.QueryShape;

/** Says what is wrong in one sentence, without row values. */
record Summaries(ComparisonSql sql, String target) {
    String of(Fault fault) {
        Mismatch mismatch = fault.mismatch();
        Axis axis = sql.plan().axis();
        String when = axis == null ? "" : " " + axis.describe(mismatch.first(), mismatch.last());
        boolean rowWise = sql.plan().comparison() instanceof Comparison.Rows;
        String keys = Figures.count(rowWise ? mismatch.missingRows() : mismatch.keys(), rowWise ? "row" : "key");
        long rows = Math.abs(mismatch.missingRows() - mismatch.surplusRows());
        boolean unnests =
                sql.plan().feeds().stream().anyMatch(feed -> feed.shape().has(QueryShape.Feature.UNNESTS));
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
