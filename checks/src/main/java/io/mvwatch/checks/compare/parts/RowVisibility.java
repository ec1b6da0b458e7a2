package io.mvwatch.checks.compare.parts;

import static io.mvwatch.checks.sql.SqlTemplate.select;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Notices a row policy or a table filter, which hides rows from a query but not from the row counts of the parts. */
public final class RowVisibility {
    /** Counting a part reads nothing unless something filters it, or another part has a lightweight delete. */
    private static final int MOST_PARTS = 1_000;

    /** As a step of its own, or among the filters of a read from a MergeTree table. */
    private static final Pattern POLICY_STEP =
            Pattern.compile("\\W*(Filter \\(Row-level security filter|Row level filter)");

    private record Counted(String part, long rows) {}

    private record Flag(long found) {}

    private record Step(String explain) {}

    private RowVisibility() {}

    /** Throws {@link CannotCompare} if this user may not see every row of the tables that a comparison reads. */
    public static void require(Connection connection, TableRanges ranges, Lineage lineage) {
        Set<TableName> counted = new HashSet<>();
        ranges.tables().forEach(range -> {
            try {
                require(connection, range, lineage);
            } catch (QueryFailure failure) {
                if (!failure.isTooLarge()) {
                    throw failure;
                }
                requireNoPolicy(connection, lineage.local(range.table().name()), lineage);
            }
            counted.add(lineage.local(range.table().name()));
        });
        ranges.plan().inputs().stream()
                .flatMap(input ->
                        lineage.reads(input.query(), input.view().name().database()).stream())
                .map(lineage::local)
                .filter(counted::add)
                .forEach(table -> requireNoPolicy(connection, table, lineage));
    }

    private static void require(Connection connection, TableRange range, Lineage lineage) {
        TableName table = lineage.local(range.table().name());
        List<StoredPart> parts = range.history().parts();
        if (!range.history().countsAreExact() || parts.size() > MOST_PARTS) {
            requireNoPolicy(connection, table, lineage);
        }
        if (parts.stream().anyMatch(part -> part.parsed().isPatch())) {
            return;
        }
        List<StoredPart> whole = Lists.reverse(parts).stream()
                .filter(part -> !part.hasDeletes())
                .limit(MOST_PARTS)
                .toList();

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

    /** Where rows cannot be counted against parts, the query plan tells. Unlike the list of policies, it needs no grant. */
    private static void requireNoPolicy(Connection connection, TableName table, Lineage lineage) {
        TableKind kind = lineage.schema().table(table).map(TableInfo::kind).orElse(TableKind.OTHER);
        if (!kind.hasParts() && kind != TableKind.UNSORTED) {
            return;
        }
        // With no part to read, the plan stays within any limit on rows.
        String plan = "EXPLAIN actions = 1 SELECT 1 FROM " + table.sql() + (kind.hasParts() ? " WHERE _part = ''" : "");
        if (connection.rows(plan, Step.class).stream()
                .anyMatch(step -> POLICY_STEP.matcher(step.explain()).lookingAt())) {
            throw hiddenRows("a row policy on " + table + " applies to this user", table);
        }
    }

    /** A profile can make every query merge its rows, which then are fewer than the parts hold. */
    private static boolean readsFinal(Connection connection) {
        return connection
                        .rows("SELECT toInt64(getSetting('final')) AS found", Flag.class)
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
