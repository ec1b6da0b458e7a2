package io.mvwatch.checks.compare.parts;

import static io.mvwatch.checks.sql.SqlTemplate.select;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Notices a row policy or a table filter, which hides rows from a query but not from the row counts of the parts. */
public final class RowVisibility {
    /** Counting a part reads nothing unless something filters it, or another part has a lightweight delete. */
    private static final int MOST_PARTS = 1_000;

    private record Counted(String part, long rows) {}

    private record Policies(long found) {}

    private RowVisibility() {}

    /** Throws {@link CannotCompare} if this user sees fewer rows than the parts hold. */
    public static void require(Connection connection, TableRange range, Lineage lineage) {
        TableName table = lineage.local(range.table().name());
        List<StoredPart> parts = range.history().parts();
        if (parts.stream().anyMatch(part -> part.parsed().isPatch())) {
            requireNoPolicy(connection, table);
            return;
        }
        List<StoredPart> whole = Lists.reverse(parts).stream()
                .filter(part -> !part.hasDeletes())
                .limit(MOST_PARTS)
                .toList();
        if (whole.size() < parts.size()) {
            requireNoPolicy(connection, table);
        }
        if (whole.isEmpty()) {
            return;
        }
        Map<String, Long> seen = connection
                .rows(
                        Sql.print(select(
                                "SELECT mvw_part AS part, mvw_rows AS rows FROM _1",
                                select(
                                        "SELECT _part AS mvw_part, count() AS mvw_rows FROM _1 WHERE _part IN tuple('', _2) GROUP BY mvw_part",
                                        table,
                                        whole.stream().map(StoredPart::name).toList()))),
                        Counted.class)
                .stream()
                .collect(toMap(Counted::part, Counted::rows));
        List<StoredPart> lacking = whole.stream()
                .filter(part -> seen.getOrDefault(part.name(), 0L) < part.rows())
                .toList();
        if (lacking.isEmpty() || (range.table().kind().merges() && readsFinal(connection))) {
            return;
        }
        // A part that a merge has replaced meanwhile shows no rows either.
        Set<String> active = StoredPart.read(connection, range.table().readAs(table), null, null).stream()
                .map(StoredPart::name)
                .collect(toSet());
        long hidden = lacking.stream()
                .filter(part -> active.contains(part.name()))
                .mapToLong(part -> part.rows() - seen.getOrDefault(part.name(), 0L))
                .sum();
        if (hidden > 0) {
            throw hiddenRows(
                    Figures.count(hidden, "row") + " that the parts of " + table
                            + " hold are hidden from this user, probably by a row policy",
                    table);
        }
    }

    /** Parts with deleted rows cannot be counted, so there the list of policies decides, where this user may read it. */
    private static void requireNoPolicy(Connection connection, TableName table) {
        try {
            long policies = connection
                    .rows(Sql.print(select("""
                    SELECT count() AS found FROM system.row_policies WHERE database = _1 AND table IN (_2, '') AND select_filter NOT IN ('1', 'true')
                        AND (has(apply_to_list, currentUser()) OR hasAny(apply_to_list, enabledRoles())
                            OR (apply_to_all AND NOT has(apply_to_except, currentUser()) AND NOT hasAny(apply_to_except, enabledRoles())))""", table.database(), table.name())), Policies.class)
                    .get(0)
                    .found();
            if (policies > 0) {
                throw hiddenRows("a row policy on " + table + " applies to this user", table);
            }
        } catch (QueryFailure failure) {
            if (failure.kind() != QueryFailure.Kind.DENIED && failure.kind() != QueryFailure.Kind.UNKNOWN_TABLE) {
                throw failure;
            }
        }
    }

    /** A profile can make every query merge its rows, which then are fewer than the parts hold. */
    private static boolean readsFinal(Connection connection) {
        return connection
                        .rows("SELECT toInt64(getSetting('final')) AS found", Policies.class)
                        .get(0)
                        .found()
                > 0;
    }

    private static CannotCompare hiddenRows(String why, TableName table) {
        return new CannotCompare(
                ReasonCode.ACCESS,
                why,
                "Let the audit's user see every row: exempt it from the row policies and table filters on " + table
                        + ".");
    }
}
