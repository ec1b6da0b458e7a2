package io.mvwatch.checks.check.refresh;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.SystemTables;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Finds refreshes that fail, are overdue, or were stopped. */
public final class RefreshCheck {
    private final SystemTables tables;
    private final Duration grace;
    private final Map<TableName, RefreshJudge> judges = new HashMap<>();

    /** {@code history} goes by the view's name as SQL, and is for the next round. */
    public record Result(Map<TableName, RefreshStatus> statuses, Map<String, RefreshHistory> history) {}

    private RefreshCheck(SystemTables tables, Duration grace) {
        this.tables = tables;
        this.grace = grace;
    }

    /** {@code grace} is how late a refresh may be, beyond its randomization and usual duration. */
    public static Result run(SystemTables tables, Duration grace, Map<String, RefreshHistory> earlier) {
        if (tables.views().stream().noneMatch(MaterializedView::refreshable)) {
            return new Result(Map.of(), Map.of());
        }
        // Views outside the audit are read too, as others may wait for them.
        String filter = SystemTables.inDatabasesOf(tables.lineage().schema().views().stream()
                .filter(MaterializedView::refreshable)
                .map(MaterializedView::name)
                .toList());
        return tables.read(
                        "view_refreshes",
                        columns -> RefreshRow.query(columns, filter),
                        RefreshRow.class,
                        FindingCode.REFRESH_FAILED,
                        FindingCode.REFRESH_MISSED)
                .map(rows -> new RefreshCheck(tables, grace).judge(rows, earlier))
                .orElse(new Result(Map.of(), earlier));
    }

    private Result judge(List<RefreshRow> rows, Map<String, RefreshHistory> earlier) {
        Map<String, RefreshHistory> histories = new TreeMap<>();
        for (MaterializedView view : tables.views()) {
            Optional.ofNullable(earlier.get(view.name().sql()))
                    .ifPresent(history -> histories.put(view.name().sql(), history));
        }
        for (RefreshRow row : rows) {
            RefreshHistory history =
                    histories.compute(row.name().sql(), (name, unused) -> RefreshHistory.after(earlier.get(name), row));
            tables.lineage()
                    .schema()
                    .view(row.name())
                    .ifPresent(view -> judges.put(
                            row.name(),
                            new RefreshJudge(view, row, history, tables.now(), tables.serverStart(), grace)));
        }
        Map<TableName, RefreshStatus> statuses = new HashMap<>();
        for (MaterializedView view : tables.views()) {
            RefreshJudge judge = judges.get(view.name());
            if (judge != null) {
                judge.findings(troubled(judge, new HashSet<>(Set.of(view.name()))))
                        .forEach(finding -> tables.report(view, finding));
                statuses.put(view.name(), new RefreshStatus(judge.state(), () -> lastRun(view.name())));
            }
        }
        return new Result(statuses, histories);
    }

    private Optional<RefreshStatus.Run> lastRun(TableName view) {
        String filter = "database = " + Quoting.string(view.database()) + " AND view = " + Quoting.string(view.name());
        return tables
                .readAgain("view_refreshes", columns -> RefreshRow.query(columns, filter), RefreshRow.class)
                .stream()
                .findFirst()
                .flatMap(RefreshRow::lastRun);
    }

    /** The dependencies that are not simply on their way: absent, failing, late, or waiting in a circle. */
    private List<TableName> troubled(RefreshJudge waiting, Set<TableName> path) {
        List<TableName> troubled = new ArrayList<>();
        for (TableName name : waiting.awaited()) {
            RefreshJudge dependency = judges.get(name);
            if (dependency == null || !path.add(name)) {
                troubled.add(name);
                continue;
            }
            if (!dependency.findings(troubled(dependency, path)).isEmpty()) {
                troubled.add(name);
            }
            path.remove(name);
        }
        return troubled;
    }
}
