package io.mvwatch.checks.check.system;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.check.SystemTables;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds stale targets, odd growth, full disks and missing projections, with one query each on parts and disks. */
public final class PartsCheck {
    /** A source's part is written before its targets' parts. */
    private static final Duration TIME_TO_ARRIVE = Duration.ofMinutes(1);

    private static final long MEBIBYTE = 1 << 20;

    private record Disk(String name, long freeSpace, long totalSpace) {}

    private final SystemTables tables;
    private final Lineage lineage;
    private final ActivityOptions options;
    private final Map<TableName, TableParts> parts;

    private PartsCheck(SystemTables tables, ActivityOptions options, Map<TableName, TableParts> parts) {
        this.tables = tables;
        this.lineage = tables.lineage();
        this.options = options;
        this.parts = parts;
    }

    /**
     * Returns the history for the next round, by the target's name as SQL.
     *
     * @param unlogged the views that {@code system.query_views_log} does not mention
     */
    public static Map<String, GrowthHistory> run(
            SystemTables tables, ActivityOptions options, Map<String, GrowthHistory> earlier, Set<TableName> unlogged) {
        Set<TableName> names = new HashSet<>();
        tables.views().stream().map(MaterializedView::target).distinct().forEach(target -> {
            names.add(target);
            tables.lineage()
                    .writers(target)
                    .forEach(writer -> tables.lineage().source(writer).ifPresent(source -> names.add(source.name())));
        });
        if (names.isEmpty()) {
            return Map.of();
        }
        Instant settled = tables.now().minus(Collections.min(List.of(TIME_TO_ARRIVE, options.staleAfter())));
        return tables.read(
                        "parts",
                        TableParts.query(names, settled),
                        TableParts.class,
                        FindingCode.GROWTH_ANOMALY,
                        FindingCode.PROJECTION_GAP)
                .map(rows -> new PartsCheck(
                                tables,
                                options,
                                rows.stream()
                                        .filter(row -> names.contains(row.name()))
                                        .collect(Collectors.toMap(TableParts::name, row -> row)))
                        .check(earlier, unlogged))
                .orElse(earlier);
    }

    private Map<String, GrowthHistory> check(Map<String, GrowthHistory> earlier, Set<TableName> unlogged) {
        unloggedInserts(unlogged);
        List<Disk> full = fullDisks();
        Map<String, GrowthHistory> histories = new TreeMap<>();
        for (MaterializedView view : tables.views()) {
            TableInfo target = lineage.schema().table(view.target()).orElse(null);
            lineage.source(view).ifPresent(source -> projections(view, source));
            if (target == null || !target.kind().hasParts()) {
                continue;
            }
            projections(view, target);
            disks(view, full);
            Optional<Finding> stale = freshness(view, target);
            stale.ifPresent(finding -> tables.report(view, finding));
            GrowthHistory history =
                    histories.computeIfAbsent(target.name().sql(), name -> growth(target, earlier.get(name)));
            if (history != null && stale.isEmpty()) {
                history.anomaly(lineage.displayName(target.name())).ifPresent(finding -> tables.report(view, finding));
            }
        }
        return histories;
    }

    /** A log without errors shows nothing of a view whose inserts are not logged. */
    private void unloggedInserts(Set<TableName> unlogged) {
        long windowStart = tables.now().minus(options.logWindow()).getEpochSecond();
        List<String> views = tables.views().stream()
                .filter(view -> unlogged.contains(view.name()))
                .filter(view -> lineage.source(view)
                        .map(source -> parts.get(source.name()))
                        .filter(source -> source.insertedAt()
                                > Math.max(windowStart, view.changedAt().getEpochSecond()))
                        .isPresent())
                .map(view -> view.name().toString())
                .toList();
        if (!views.isEmpty()) {
            tables.leaveOut(
                    new Omission(
                            Omission.Kind.CHECK,
                            "the logged errors of " + views.get(0)
                                    + (views.size() > 1
                                            ? " and " + Figures.count(views.size() - 1L, "other view")
                                            : ""),
                            "system.query_views_log has none of the recent inserts: they ran on another replica, or their user needs log_queries = 1 and log_query_views = 1"));
        }
    }

    private Optional<Finding> freshness(MaterializedView view, TableInfo target) {
        TableParts source =
                lineage.source(view).map(table -> parts.get(table.name())).orElse(null);
        TableParts written = parts.get(target.name());
        long targetChanged = Math.max(
                written == null ? 0 : written.changedAt(), view.changedAt().getEpochSecond());
        if (view.refreshable()
                || source == null
                || source.insertedAt() - targetChanged <= options.staleAfter().toSeconds()) {
            return Optional.empty();
        }
        // What the target received may have expired since and left no part.
        boolean mayLeaveNoPart = !target.expiries().isEmpty()
                && source.insertedAt() < tables.now().minus(options.logWindow()).getEpochSecond();
        if (mayLeaveNoPart || !writesForEveryInsert(view, target)) {
            return Optional.empty();
        }
        String name = lineage.displayName(target.name());
        return Optional.of(Finding.of(
                        FindingCode.GROWTH_ANOMALY,
                        Severity.WARNING,
                        "freshness",
                        source.name() + " received a part at " + Instant.ofEpochSecond(source.insertedAt()) + ", but "
                                + name + " has received none since " + Instant.ofEpochSecond(targetChanged) + ".",
                        "Run a full audit of the view to see which rows are missing.")
                .withCause(
                        "The parts were probably attached or moved in, which triggers no view, or the writer ignores the view's errors.")
                .withEvidence(Evidence.of(
                        "SELECT table, max(modification_time) FROM system.parts WHERE (database, table) IN ("
                                + Stream.of(source.name(), target.name())
                                        .map(table -> "(" + Quoting.string(table.database()) + ", "
                                                + Quoting.string(table.name()) + ")")
                                        .collect(Collectors.joining(", "))
                                + ") GROUP BY table")));
    }

    private boolean writesForEveryInsert(MaterializedView view, TableInfo target) {
        Query query = view.query();
        if (query == null || target.kind() == TableKind.COLLAPSING) {
            return false;
        }
        ViewAnalysis analysis = ViewAnalysis.of(query, lineage.schema());
        boolean mayDropRows = !analysis.filters().isEmpty()
                || analysis.has(ViewAnalysis.Feature.FILTERED_BY_LOOKUP)
                || view.queryText().matches("(?is).*\\b(ARRAY JOIN|arrayJoin|HAVING|QUALIFY|OFFSET)\\b.*");
        boolean counts = analysis.outputs().stream()
                .flatMap(output -> output.soleAggregate().stream())
                .anyMatch(call -> call.name().equalsIgnoreCase("count")
                        && Expressions.freeNames(call).isEmpty());
        return !mayDropRows && (target.kind() != TableKind.SUMMING || counts);
    }

    /** Absent unless all that the target receives comes, insert by insert, from tables with parts. */
    private @Nullable GrowthHistory growth(TableInfo target, @Nullable GrowthHistory earlier) {
        Set<TableName> sources = new HashSet<>();
        Instant changedAt = Instant.EPOCH;
        for (MaterializedView writer : lineage.writers(target.name())) {
            TableInfo source = lineage.source(writer)
                    .filter(table -> table.kind().hasParts())
                    .orElse(null);
            if (writer.refreshable() || source == null) {
                return null;
            }
            sources.add(source.name());
            changedAt = Collections.max(List.of(changedAt, writer.changedAt()));
        }
        TableParts written = parts.get(target.name());
        GrowthHistory.Sizes sizes = new GrowthHistory.Sizes(
                sources.stream()
                        .map(parts::get)
                        .filter(Objects::nonNull)
                        .mapToLong(TableParts::rowCount)
                        .sum(),
                written == null ? 0 : written.rowCount(),
                written == null ? 0 : written.byteCount());
        if (earlier == null || changedAt.isAfter(earlier.markedAt())) {
            return GrowthHistory.start(tables.now(), sizes);
        }
        return earlier.after(tables.now(), sizes, options.growthInterval());
    }

    private List<Disk> fullDisks() {
        // Object storage reports no size, or the largest number there is.
        return tables
                .read(
                        "disks",
                        "SELECT name, free_space, total_space FROM system.disks WHERE total_space BETWEEN 1 AND 1e18",
                        Disk.class,
                        FindingCode.GROWTH_ANOMALY)
                .orElse(List.of())
                .stream()
                .filter(disk -> disk.freeSpace() <= (1 - options.diskFullShare()) * disk.totalSpace())
                .filter(disk -> disk.freeSpace()
                        < Math.max(
                                options.diskReserveBytes(),
                                parts.values().stream()
                                        .filter(table -> table.disks().contains(disk.name()))
                                        .mapToLong(TableParts::byteCount)
                                        .sum()))
                .toList();
    }

    private void disks(MaterializedView view, List<Disk> full) {
        TableParts written = parts.get(view.target());
        for (Disk disk : full) {
            if (written != null && written.disks().contains(disk.name())) {
                tables.report(
                        view,
                        Finding.of(
                                        FindingCode.GROWTH_ANOMALY,
                                        Severity.WARNING,
                                        "disk " + disk.name(),
                                        String.format(
                                                Locale.ROOT,
                                                "The disk %s, which holds %s, has %,d MiB free of %,d.",
                                                disk.name(),
                                                lineage.displayName(view.target()),
                                                disk.freeSpace() / MEBIBYTE,
                                                disk.totalSpace() / MEBIBYTE),
                                        "Free or add space: a view that cannot write makes inserts into its source fail.")
                                .withEvidence(
                                        Evidence.of(
                                                "SELECT name, formatReadableSize(free_space), formatReadableSize(total_space) FROM system.disks")));
            }
        }
    }

    private void projections(MaterializedView view, TableInfo table) {
        TableParts stored = parts.get(table.name());
        for (String projection : table.projections()) {
            if (stored != null && stored.partsWithout(projection) > 0) {
                tables.report(
                        view,
                        Finding.of(
                                FindingCode.PROJECTION_GAP,
                                Severity.INFO,
                                table.name() + "." + projection,
                                "The projection " + projection + " is missing from " + stored.partsWithout(projection)
                                        + " of " + Figures.count(stored.parts(), "part") + " of "
                                        + lineage.displayName(table.name()) + ", so queries read them the slow way.",
                                "Build it for the older parts:\nALTER TABLE "
                                        + table.name().sql() + " MATERIALIZE PROJECTION "
                                        + Quoting.identifier(projection)));
            }
        }
    }
}
