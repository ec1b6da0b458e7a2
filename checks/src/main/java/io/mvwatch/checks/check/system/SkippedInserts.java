package io.mvwatch.checks.check.system;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.SystemTables;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Compares rows in with rows out, in {@code system.query_views_log}, for the views whose source keeps no rows. Every
 * view on a table is given every insert, so one that is absent from an insert that its siblings ran for has lost it.
 */
final class SkippedInserts {
    /** The log is flushed every few seconds, and the views of one insert may end in different flushes. */
    private static final Duration FLUSHED_AFTER = Duration.ofMinutes(1);

    /** Inserts that the same views ran for are added up, by the minute. Those in which a view threw are reported elsewhere. */
    private static final String INSERTS = """
            SELECT views, count() AS inserts, sum(mvw_rows) AS rows, toUnixTimestamp(min(mvw_first)) AS first_at, toUnixTimestamp(max(mvw_last)) AS last_at
            FROM (
                SELECT arraySort(groupUniqArray(view_name)) AS views, min(read_rows) AS mvw_rows,
                    min(event_time - intDiv(view_duration_ms, 1000)) AS mvw_first, max(event_time) AS mvw_last
                FROM system.query_views_log
                WHERE %s AND initial_query_id != '' AND view_name IN (%s)
                GROUP BY initial_query_id, transform(view_name, [%2$s], [%s], -1)
                HAVING countIf(status != 'QueryFinish') = 0 AND mvw_rows > 0)
            WHERE mvw_first > toDateTime(%d) AND mvw_last < toDateTime(%d)
            GROUP BY views, toStartOfMinute(mvw_first)""";

    private record Inserts(List<String> views, long inserts, long rows, long firstAt, long lastAt) {}

    private SkippedInserts() {}

    /** {@code logged} gives the name under which the log knows a view, and {@code recent} picks the log's rows since {@code since}. */
    static void run(SystemTables tables, Map<TableName, String> logged, Instant since, String recent) {
        Lineage lineage = tables.lineage();
        List<MaterializedView> views = tables.views().stream()
                .filter(view -> !view.refreshable()
                        && lineage.source(view)
                                .filter(source -> source.kind().keepsNoRows())
                                .isPresent())
                .toList();
        List<TableName> sources = views.stream()
                .map(view -> requireNonNull(view.source()))
                .distinct()
                .filter(source -> lineage.readers(source).size() > 1)
                .toList();
        Map<String, Integer> sourceOf = new TreeMap<>();
        for (int index = 0; index < sources.size(); index++) {
            for (MaterializedView reader : lineage.readers(sources.get(index))) {
                String name = logged.get(reader.name());
                if (name != null) {
                    sourceOf.put(name, index);
                }
            }
        }
        if (sourceOf.isEmpty()) {
            return;
        }
        String sql = INSERTS.formatted(
                recent,
                sourceOf.keySet().stream().map(Quoting::string).collect(joining(", ")),
                sourceOf.values().stream().map(String::valueOf).collect(joining(", ")),
                since.plus(FLUSHED_AFTER).getEpochSecond(),
                tables.now().minus(FLUSHED_AFTER).getEpochSecond());
        List<Inserts> all = tables.read("query_views_log", columns -> sql, Inserts.class, FindingCode.VIEW_ERRORS)
                .orElse(List.of());
        for (MaterializedView view : views) {
            List<Inserts> skipped = all.stream()
                    .filter(inserts ->
                            Objects.equals(sourceOf.get(inserts.views().get(0)), sources.indexOf(view.source()))
                                    && !inserts.views().contains(logged.getOrDefault(view.name(), ""))
                                    && inserts.firstAt() > view.changedAt().getEpochSecond())
                    .toList();
            if (!skipped.isEmpty()) {
                tables.report(view, finding(view, skipped));
            }
        }
    }

    private static Finding finding(MaterializedView view, List<Inserts> skipped) {
        long rows = skipped.stream().mapToLong(Inserts::rows).sum();
        Instant first = Instant.ofEpochSecond(
                skipped.stream().mapToLong(Inserts::firstAt).min().orElseThrow());
        Instant last = Instant.ofEpochSecond(
                skipped.stream().mapToLong(Inserts::lastAt).max().orElseThrow());
        return Finding.of(
                        FindingCode.MISSING_ROWS,
                        Severity.CRITICAL,
                        "log",
                        Figures.count(rows, "row") + " that " + view.source() + " was given in "
                                + Figures.count(
                                        skipped.stream()
                                                .mapToLong(Inserts::inserts)
                                                .sum(),
                                        "insert") + " from " + first + " to " + last + " never went through the view.",
                        "The source keeps no rows, so they have to come from a sibling's copy or from the sender.")
                .withCause(
                        "system.query_views_log shows the other views of that table running for those inserts, and not this one. Usually it was detached.")
                .withEvidence(Evidence.of(
                        "SELECT initial_query_id, groupArray(view_name) AS views, min(read_rows) AS rows FROM system.query_views_log WHERE event_time BETWEEN "
                                + first.getEpochSecond() + " AND " + last.getEpochSecond()
                                + " GROUP BY initial_query_id LIMIT 100"));
    }
}
