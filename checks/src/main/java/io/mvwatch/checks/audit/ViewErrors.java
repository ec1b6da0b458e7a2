package io.mvwatch.checks.audit;

import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.query.ComparisonSql;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import java.util.HashMap;
import java.util.Map;

/** Tells a view that throws on its source's rows from an error in mvwatch's own SQL. */
final class ViewErrors {
    private record Ignored(long ignored) {}

    private ViewErrors() {}

    /** The finding for each feed whose own query throws. It runs unsliced, since a slice's filter may see rows that the view's own keeps out. */
    static Map<Integer, Finding> find(ComparisonSql sql, Connection connection, boolean hideRowValues) {
        Map<Integer, Finding> findings = new HashMap<>();
        for (int input = 0; input < sql.plan().inputs().size(); input++) {
            String query = sql.feedAlone(input, Selection.EVERYTHING);
            try {
                connection.rows(query, Ignored.class);
            } catch (QueryFailure failure) {
                if (failure.kind() != QueryFailure.Kind.BAD_VALUE) {
                    throw failure;
                }
                Evidence evidence = Evidence.of(query, new Evidence.Fact("exception", failure.getMessage(), true));
                findings.put(
                        input,
                        Finding.of(
                                        FindingCode.VIEW_ERRORS,
                                        Severity.CRITICAL,
                                        "source rows",
                                        "The view's query throws on rows that "
                                                + sql.plan()
                                                        .inputs()
                                                        .get(input)
                                                        .source()
                                                        .name() + " holds.",
                                        "Make the query accept every value, for example with an -OrNull or -OrZero conversion, then audit again for the repair.")
                                .withCause(
                                        "The inserts that held those rows probably failed half-way, or went on under materialized_views_ignore_errors; either way the target lacks their whole blocks.")
                                .withEvidence(hideRowValues ? evidence.withoutRowValues() : evidence));
            }
        }
        return findings;
    }
}
