package io.mvwatch.checks.check.refresh;

import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.check.Compared;
import io.mvwatch.checks.check.ComparisonOptions;
import io.mvwatch.checks.check.SystemTables;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonSql;
import io.mvwatch.checks.compare.query.Evaluator;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.recheck.EvaluatorSelector;
import io.mvwatch.checks.compare.recheck.MethodChoice;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the target of a replacing refresh with its query, if the sources still hold what the refresh read. */
record Contents(Connection connection, Lineage lineage, MaterializedView view, ComparisonOptions depth) {
    /** {@code writtenAt} is the last insert or mutation. A merge counts too, as it hides when its parts were written. */
    private record Stored(
            String database, String table, long rowCount, long writtenAt, long insertedAt, long mutatedAt) {
        TableName name() {
            return new TableName(database, table);
        }
    }

    /** @throws CannotCompare if the result of the refresh cannot be computed again */
    Compared compare(Planner planner, RefreshStatus.@Nullable Run run, @Nullable Compared previous) {
        if (run == null) {
            throw new CannotCompare("no refresh has succeeded since the last one began");
        }
        AuditPlan plan = planner.planWhole(view);
        Set<TableName> sources = repeatableSources(plan);
        Map<TableName, Stored> before = stored(sources);
        Stored target = before.getOrDefault(view.target(), new Stored("", "", 0, 0, 0, 0));
        List<Stored> read =
                sources.stream().map(before::get).filter(Objects::nonNull).toList();
        long sourceRows = read.stream().mapToLong(Stored::rowCount).sum();
        if (view.changedAt().isAfter(run.end())
                || read.stream()
                        .anyMatch(source -> source.writtenAt() > run.start().getEpochSecond())) {
            throw new CannotCompare("its query or its sources have changed since the last refresh");
        }
        if (!depth.full() && sourceRows > depth.budget()) {
            throw new CannotCompare("its sources exceed the budget; a full audit compares them");
        }
        boolean touched = target.mutatedAt() > 0
                || (!plan.target().kind().merges() && run.writtenRows() > 0 && target.rowCount() != run.writtenRows());
        Instant comparedAt = previous == null || previous.verification().method() == Method.NONE
                ? null
                : previous.verification().verifiedAt();
        if (previous != null
                && comparedAt != null
                && comparedAt.isAfter(run.end())
                && target.writtenAt() < comparedAt.getEpochSecond()
                && touched != previous.findings().isEmpty()) {
            return previous;
        }
        ComparisonSql sql = new ComparisonSql(plan, depth.tolerance());
        boolean replay = depth.method() == MethodChoice.REPLAY;
        Comparer comparer = replay
                ? EvaluatorSelector.replayer(sql, connection, lineage.schema())
                : new Comparer(sql, Evaluator.on(connection));
        Mismatch mismatch = comparer.tallies(Selection.EVERYTHING).get(0).mismatch();
        Verification verification = new Verification(
                replay ? Method.REPLAY : Method.SERVER,
                null,
                null,
                null,
                1,
                1,
                sourceRows,
                lineage.schema().now(),
                List.of(),
                plan.leftOut());
        if (mismatch.keys() == 0) {
            return new Compared(verification, List.of());
        }
        // A dropped partition leaves no trace in a source, so a difference counts only if the target shows that it was
        // changed.
        if (!touched && target.insertedAt() <= run.end().getEpochSecond() + 1) {
            throw new CannotCompare(
                    "it differs from its sources but is as the refresh left it, so they have probably changed since");
        }
        depth.settle();
        Comparer onServer = new Comparer(sql, Evaluator.on(connection));
        if (!onServer.tallies(Selection.EVERYTHING).get(0).mismatch().equals(mismatch)
                || !stored(sources).equals(before)) {
            throw new CannotCompare("it or its sources changed during the comparison");
        }
        return new Compared(verification, List.of(finding(onServer, mismatch, touched)));
    }

    private Set<TableName> repeatableSources(AuditPlan plan) {
        Query query = Objects.requireNonNull(view.query());
        Set<TableName> sources = new TreeSet<>();
        List<Query> queries = new ArrayList<>(List.of(query));
        for (TableName name : lineage.reads(query, view.name().database())) {
            TableInfo table = lineage.schema().table(name).orElseThrow();
            if (table.query() != null) {
                queries.add(table.query());
            } else if (table.kind().hasParts()) {
                sources.add(name);
            } else if (table.kind() != TableKind.MATERIALIZED_VIEW) {
                throw new CannotCompare("nothing tells whether " + name + " has changed since the last refresh");
            }
        }
        ViewAnalysis analysis = plan.inputs().get(0).analysis();
        // The plan leaves out volatile outputs; anywhere else they decide which rows there are.
        boolean volatileRows = Stream.concat(analysis.filters().stream(), analysis.groupKeys().stream())
                        .anyMatch(SourceExpression::isVolatile)
                || queries.stream()
                        .flatMap(each -> Queries.selects(each).stream())
                        .anyMatch(select -> select.limit() != null
                                || select.limitBy() != null
                                || Queries.expressions(select).stream()
                                        .anyMatch(part -> new SourceExpression(part).isVolatile()
                                                && !(select == query
                                                        && select.items().contains(part))));
        if (volatileRows) {
            throw new CannotCompare("its rows depend on the clock, on chance or on a LIMIT");
        }
        if (sources.contains(view.target())
                || lineage.writers(view.target()).size() > 1
                || !plan.target().expiries().isEmpty()
                || !plan.target().kind().hasParts()) {
            throw new CannotCompare("its target may rightly change between refreshes");
        }
        return sources;
    }

    private Map<TableName, Stored> stored(Set<TableName> sources) {
        String tables = Stream.concat(sources.stream(), Stream.of(view.target()))
                .map(name -> "(" + Quoting.string(name.database()) + ", " + Quoting.string(name.name()) + ")")
                .collect(Collectors.joining(", "));
        return connection
                .rows(
                        """
                SELECT database, table, sum(rows) AS row_count, toUnixTimestamp(max(modification_time)) AS written_at,
                    toUnixTimestamp(maxIf(modification_time, level = 0)) AS inserted_at,
                    toUnixTimestamp(maxIf(modification_time, data_version > max_block_number)) AS mutated_at
                FROM system.parts WHERE active AND %s AND (database, table) IN (%s) GROUP BY database, table""".formatted(
                                SystemTables.inDatabasesOf(Stream.concat(sources.stream(), Stream.of(view.target()))
                                        .toList()),
                                tables),
                        Stored.class)
                .stream()
                .collect(Collectors.toMap(Stored::name, table -> table));
    }

    private Finding finding(Comparer comparer, Mismatch mismatch, boolean touched) {
        boolean onlyLacks = mismatch.lacking() == mismatch.keys();
        boolean onlyExceeds = mismatch.exceeding() == mismatch.keys();
        FindingCode code = onlyLacks && mismatch.missingRows() > 0
                ? FindingCode.MISSING_ROWS
                : onlyExceeds && mismatch.surplusRows() > 0 ? FindingCode.SURPLUS_ROWS : FindingCode.VALUE_MISMATCH;
        Difference difference = Compared.difference(
                comparer,
                Selection.EVERYTHING,
                mismatch.keys(),
                mismatch.missingRows() + mismatch.surplusRows(),
                key -> true);
        return new Finding(
                code,
                touched ? Severity.CRITICAL : Severity.WARNING,
                "contents",
                lineage.displayName(view.target()) + " differs from the view's query in "
                        + Figures.count(mismatch.keys(), "key")
                        + ", although its sources show no change since the last refresh.",
                "The target was probably written, mutated or cut after the refresh.",
                new Evidence(List.of(), difference, null, comparer.sql().forUser(Selection.EVERYTHING)),
                "Refresh the view, and find what else changes its target.",
                List.of("SYSTEM REFRESH VIEW " + view.name().sql()),
                null);
    }
}
