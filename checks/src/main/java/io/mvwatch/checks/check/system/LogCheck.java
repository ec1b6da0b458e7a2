package io.mvwatch.checks.check.system;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.MessageParts;
import io.mvwatch.checks.check.SystemTables;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Finds views that throw or that slow inserts, in {@code system.query_views_log} and {@code system.query_log}. */
public final class LogCheck {
    private static final long FEWEST_RUNS = 10;
    private static final long NOTABLE_MILLIS = 50;
    private static final double NOTABLE_SHARE = 0.2;
    private static final long SLOW_MILLIS = 1_000;
    private static final double SLOW_SHARE = 0.5;

    /**
     * An insert that fails is logged as a failure of all its views. The first view that the exception names is at fault.
     * Where it names none, the codes of bad input, of a lost client and of a cancelled query blame no view.
     */
    private static final String VIEWS = """
            WITH position(exception, 'while pushing to view ') AS mention,
                substring(exception, mention + 22) AS blamed,
                if(mention > 0,
                    startsWith(blamed, view_name) AND match(substring(blamed, length(view_name) + 1, 1), '^\\\\W?$'),
                    status = 'ExceptionWhileProcessing' AND exception_code NOT IN (3, 26, 27, 32, 33, 117, 209, 210, 236, 394, 735)) AS at_fault,
                status = 'QueryFinish' AS finished
            SELECT view_name, countIf(finished) AS runs, sumIf(view_duration_ms, finished) AS millis, countIf(at_fault) AS failures,
                toUnixTimestamp(maxIf(event_time, finished)) AS finished_at, toUnixTimestamp(maxIf(event_time, at_fault)) AS failed_at,
                argMaxIf(leftUTF8(exception, 4000), event_time, at_fault) AS error
            FROM system.query_views_log WHERE %s GROUP BY view_name""";

    private static final String INSERTS = """
            SELECT arrayJoin(views) AS view_name, avg(query_duration_ms) AS mean_millis
            FROM system.query_log WHERE %s AND type = 'QueryFinish' AND query_kind IN ('Insert', 'AsyncInsertFlush') GROUP BY view_name""";

    private record Runs(
            String viewName, long runs, long millis, long failures, long finishedAt, long failedAt, String error) {}

    private record Inserts(String viewName, double meanMillis) {}

    private record Log(SystemTables tables, boolean onAllReplicas) {
        <T> Optional<List<T>> read(String table, String sql, Class<T> type, FindingCode... codes) {
            return onAllReplicas
                    ? tables.readOnAllReplicas(table, sql, type, codes)
                    : tables.read(table, columns -> sql, type, codes);
        }
    }

    private LogCheck() {}

    /** Returns the views of which a log that could be read has no entry. */
    public static Set<TableName> run(SystemTables tables, ActivityOptions options, boolean onAllReplicas) {
        List<MaterializedView> views =
                tables.views().stream().filter(view -> !view.refreshable()).toList();
        if (views.isEmpty()) {
            return Set.of();
        }
        Instant start = tables.now().minus(options.logWindow());
        String since = "toDateTime(" + start.getEpochSecond() + ")";
        String recent = "event_date >= toDate(" + since + ") AND event_time >= " + since;
        Log log = new Log(tables, onAllReplicas);
        Optional<List<Runs>> logged = log.read(
                "query_views_log",
                VIEWS.formatted(recent),
                Runs.class,
                FindingCode.VIEW_ERRORS,
                FindingCode.INSERT_OVERHEAD);
        Map<TableName, Runs> runs = byView(logged, Runs::viewName);
        Map<TableName, Inserts> inserts = runs.values().stream().noneMatch(LogCheck::isNotable)
                ? Map.of()
                : byView(
                        log.read("query_log", INSERTS.formatted(recent), Inserts.class, FindingCode.INSERT_OVERHEAD),
                        Inserts::viewName);
        SkippedInserts.run(tables, Maps.transformValues(runs, Runs::viewName), start, recent);
        for (MaterializedView view : views) {
            Runs own = runs.get(view.name());
            if (own != null && own.failures() > 0) {
                tables.report(view, errors(own, options.logWindow()));
            }
            Inserts whole = inserts.get(view.name());
            if (own != null && whole != null && isNotable(own)) {
                overhead(own, whole).ifPresent(finding -> tables.report(view, finding));
            }
        }
        return views.stream()
                .map(MaterializedView::name)
                .filter(view -> logged.isPresent() && !runs.containsKey(view))
                .collect(toSet());
    }

    private static Finding errors(Runs runs, Duration window) {
        boolean ongoing = runs.failedAt() > runs.finishedAt() && runs.failures() > 1;
        return Finding.of(
                        FindingCode.VIEW_ERRORS,
                        ongoing ? Severity.CRITICAL : Severity.WARNING,
                        "log",
                        "The view threw in " + runs.failures() + " of "
                                + Figures.count(runs.failures() + runs.runs(), "insert") + " in the last "
                                + MessageParts.duration(window) + MessageParts.errorCode(runs.error()) + ".",
                        "Fix what the exception names, then reload the rows of those inserts.")
                .withCause(
                        "The source may keep the rows of such an insert while the target does not, and a retry then repeats them in the source.")
                .withEvidence(Evidence.of(
                        "SELECT event_time, initial_query_id, exception FROM system.query_views_log WHERE view_name = "
                                + Quoting.string(runs.viewName())
                                + " AND exception != '' ORDER BY event_time DESC LIMIT 20",
                        MessageParts.exception(runs.error()),
                        Evidence.Fact.of("last failure", Instant.ofEpochSecond(runs.failedAt()))));
    }

    private static Optional<Finding> overhead(Runs runs, Inserts inserts) {
        long mean = runs.millis() / runs.runs();
        // A view's time is summed over threads, and so can exceed its insert's.
        double share = Math.min(1, mean / Math.max(1, inserts.meanMillis()));
        if (share < NOTABLE_SHARE) {
            return Optional.empty();
        }
        return Optional.of(Finding.of(
                        FindingCode.INSERT_OVERHEAD,
                        mean >= SLOW_MILLIS && share >= SLOW_SHARE ? Severity.WARNING : Severity.INFO,
                        "",
                        String.format(
                                Locale.ROOT,
                                "The view takes %,d ms for each insert, %.0f%% of the insert's time.",
                                mean,
                                100 * share),
                        "Replace joins with dictionaries, insert larger batches, or make the view refreshable.")
                .withEvidence(Evidence.of(
                        "SELECT event_time, view_duration_ms, read_rows, written_rows FROM system.query_views_log WHERE view_name = "
                                + Quoting.string(runs.viewName()) + " ORDER BY event_time DESC LIMIT 20",
                        Evidence.Fact.of("inserts", runs.runs()))));
    }

    private static boolean isNotable(Runs runs) {
        return runs.runs() >= FEWEST_RUNS && runs.millis() / runs.runs() >= NOTABLE_MILLIS;
    }

    /** The logs name views as SQL does. */
    private static <T> Map<TableName, T> byView(Optional<List<T>> rows, Function<T, String> name) {
        Map<TableName, T> byView = new HashMap<>();
        for (T row : rows.orElse(List.of())) {
            parse(name.apply(row)).ifPresent(view -> byView.put(view, row));
        }
        return byView;
    }

    private static Optional<TableName> parse(String name) {
        try {
            return Optional.of(Sql.tableName(name));
        } catch (EngineException notAName) {
            return Optional.empty();
        }
    }
}
