package io.mvwatch.checks.check.refresh;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.parts.PartHistory;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** What the parts of a target show of changes since a refresh replaced it. */
record RefreshedTarget(TableInfo table, String name, PartHistory history, long rows, RefreshStatus.Run run) {
    private record Counted(long rows) {}

    static RefreshedTarget read(Connection connection, TableInfo table, String name, RefreshStatus.Run run) {
        PartHistory history = PartHistory.read(connection, table);
        long rows = history.countsAreExact()
                ? history.rows()
                : connection
                        .rows(
                                Sql.print(SqlTemplate.select("SELECT count() AS rows FROM _1", table.name())),
                                Counted.class)
                        .get(0)
                        .rows();
        return new RefreshedTarget(table, name, history, rows, run);
    }

    /** Whether it is shown to hold what the refresh wrote. A TTL that is at work may rightly have made the rows fewer. */
    boolean isUntouched(Instant now) {
        boolean traces = isMutated()
                || history.hasInsertAfter(run.end())
                || history.firstRowsBy(run.start().minusSeconds(1)).isPresent();
        boolean shrunkRightly = history.expiresBefore(now.plus(Duration.ofDays(1)))
                && rows > 0
                && rows < run.writtenRows()
                && !history.lostParts();
        return !traces && (rows == run.writtenRows() || shrunkRightly);
    }

    /** The rows that the refresh wrote and the target no longer has, or the reverse. */
    Optional<Finding> countDifference() {
        long missing = run.writtenRows() - rows;
        // Each replica reports what its own last refresh wrote, and another may have refreshed since.
        boolean proven = !table.isReplicated()
                && (keepsRowCount()
                        || missing < 0
                        || (rows == 0 && table.expiries().isEmpty()));
        if (missing == 0 || !proven) {
            return Optional.empty();
        }
        return Optional.of(Finding.of(
                        missing > 0 ? FindingCode.MISSING_ROWS : FindingCode.SURPLUS_ROWS,
                        Severity.CRITICAL,
                        "",
                        name + " holds " + Figures.count(rows, "row") + ", but its last refresh wrote "
                                + String.format(Locale.ROOT, "%,d", run.writtenRows()) + ".",
                        "")
                .withCause(
                        missing > 0
                                ? "Rows were removed from the target after the refresh."
                                : "Something else writes the target, and the next refresh will wipe those rows.")
                .withEvidence(new Evidence(
                        List.of(Evidence.Fact.of("last refresh", run.start())),
                        new Difference(
                                null,
                                Math.abs(missing),
                                Math.abs(missing),
                                List.of(),
                                new TextTable(List.of(), List.of())),
                        null,
                        Sql.print(SqlTemplate.select("SELECT count() FROM _1", table.name())))));
    }

    /** If not, a row that it lacks reached the source after the refresh had read it. */
    boolean mayHaveLostRows() {
        return rows < run.writtenRows() || isMutated() || history.lostParts();
    }

    private boolean isMutated() {
        Set<String> columns = table.columns().stream().map(ColumnInfo::name).collect(toSet());
        return history.mutations().stream().anyMatch(mutation -> mutation.affects(columns));
    }

    private boolean keepsRowCount() {
        return !table.kind().merges() && table.expiries().isEmpty();
    }
}
