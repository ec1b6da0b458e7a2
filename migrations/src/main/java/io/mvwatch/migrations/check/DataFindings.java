package io.mvwatch.migrations.check;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.TableName;
import java.util.List;

/** Words the differences in rows. The figures are those of the test rows. */
final class DataFindings {
    private DataFindings() {}

    static Finding ofHistory(FindingCode code, Difference difference, TableName target, boolean existed) {
        Finding finding = switch (code) {
            case MISSING_ROWS ->
                existed
                        ? Finding.of(
                                code,
                                Severity.CRITICAL,
                                "history",
                                target + " loses history: " + amount(difference) + " that it held before "
                                        + (isOne(difference) ? "is" : "are") + " missing.",
                                "Copy the rows into the new table before it takes the old one's place, or fill it again from the source.")
                        : Finding.of(
                                code,
                                Severity.CRITICAL,
                                "history",
                                "The backfill of " + target + " leaves out " + amount(difference)
                                        + " that its view would write.",
                                "Give the backfill the same query as the view.");
            case SURPLUS_ROWS ->
                Finding.of(
                        code,
                        Severity.CRITICAL,
                        "history",
                        target + " counts " + amount(difference) + " too many after the migrations.",
                        "Backfill only the rows that it lacks, with the view's own query. An INSERT also runs the views of the table that it fills.");
            default ->
                Finding.of(
                        code,
                        Severity.CRITICAL,
                        "history",
                        target + " is left with other values of " + String.join(", ", difference.columns())
                                + " than its view gives, in " + Figures.count(difference.keys(), "key") + ".",
                        "Give the backfill the same query as the view. INSERT matches columns by position, and a view by name.");
        };
        return with(finding, difference);
    }

    static Finding ofGap(Difference difference, MaterializedView view, Target target, boolean noBackfill) {
        boolean stored =
                view.source() != null && target.schema().readable(view.source()).isPresent();
        String command = stored
                ? "mvwatch repair --url URL --view "
                        + (view.name().toString().matches("[\\w.]+")
                                ? view.name()
                                : "'" + view.name().toString().replace("'", "'\\''") + "'")
                        + " --apply"
                : null;
        String advice = stored
                ? "To fill in the history once it is deployed, run: " + command
                : "Its source keeps no rows, so the history cannot be filled in from there.";
        return with(
                        Finding.of(
                                FindingCode.POPULATE_GAP,
                                Severity.INFO,
                                "history",
                                (noBackfill
                                                ? "No backfill fills " + target.name()
                                                        + ", so it will hold only what is inserted from then on."
                                                : "The backfill of " + target.name()
                                                        + " leaves out some of the history.")
                                        + " " + advice,
                                advice),
                        difference)
                .withRepair(advice, List.of(), command);
    }

    static Finding ofChangedSource(FindingCode code, Difference difference, TableName target) {
        return with(
                Finding.of(
                        code,
                        Severity.WARNING,
                        "source",
                        "The rows of the view's source change, which no view sees, so " + target
                                + " no longer agrees with it in " + Figures.count(difference.keys(), "key") + ".",
                        "Make the same change in " + target
                                + ". If the source was replaced, copy its rows into the new table."),
                difference);
    }

    static Finding ofLiveInserts(FindingCode code, Difference difference, TableName target) {
        String effect = code == FindingCode.MISSING_ROWS
                ? "never reach "
                : code == FindingCode.SURPLUS_ROWS ? "count twice in " : "leave wrong values in ";
        return with(
                Finding.of(
                        code,
                        Severity.WARNING,
                        "between",
                        "Rows that are inserted between two of the migrations " + effect + target + ".",
                        (code == FindingCode.SURPLUS_ROWS
                                        ? "End the backfill at the time at which the view begins."
                                        : "Change the view in place with ALTER TABLE … MODIFY QUERY, and copy a table only while nothing writes to it.")
                                + " If inserts stop while migrations run, give --inserts-paused."),
                difference);
    }

    static Finding ofNewRows(FindingCode code, Difference difference, TableName target) {
        return with(
                Finding.of(
                        code,
                        Severity.WARNING,
                        "inserts",
                        "After several inserts " + target + " differs in " + Figures.count(difference.keys(), "key")
                                + " from what the view's query gives for all rows at once.",
                        "A view sees one insert at a time: write only what the target's merges can combine."),
                difference);
    }

    private static Finding with(Finding finding, Difference difference) {
        return finding.withEvidence(new Evidence(List.of(), difference, null, null));
    }

    private static boolean isOne(Difference difference) {
        return requireNonNullElse(difference.rows(), difference.keys()) == 1;
    }

    private static String amount(Difference difference) {
        return difference.rows() == null
                ? "the rows of " + Figures.count(difference.keys(), "key")
                : Figures.count(difference.rows(), "test row");
    }
}
