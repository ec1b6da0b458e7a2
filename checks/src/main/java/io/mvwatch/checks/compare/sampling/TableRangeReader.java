package io.mvwatch.checks.compare.sampling;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds where a table's rows lie, from what ClickHouse keeps about its parts or else by reading one column, once for each part. */
public final class TableRangeReader {
    private record Part(String name, long rows, long modifiedAt, long firstPosition, long lastPosition, long bounded) {}

    private record Found(String part, long firstPosition, long lastPosition, long rows) {
        PartRange span(@Nullable TimeKey timeKey) {
            return new PartRange(
                    PartName.parse(part), firstPosition, lastPosition, timeKey == null ? 1 : timeKey.step(), rows);
        }
    }

    private record Counted(long rows) {}

    private record Subject(TableName table, String position) {}

    private record Known(String uuid, Map<String, List<PartRange>> spans) {}

    private final Connection connection;
    private final Map<Subject, Known> known = new ConcurrentHashMap<>();

    public TableRangeReader(Connection connection) {
        this.connection = connection;
    }

    /** Forgets the tables that are gone. */
    public void retain(Schema schema) {
        known.keySet().removeIf(subject -> schema.table(subject.table()).isEmpty());
    }

    /**
     * @param key the axis as an expression over this table
     * @param budget a table with more rows than this is not read whole if that can be avoided
     */
    TableRange read(
            TableInfo table, boolean hasParts, @Nullable TimeKey timeKey, @Nullable Expression key, long budget) {
        String position = timeKey == null || key == null ? "toInt64(0)" : timeKey.position(Sql.print(key));
        Subject subject = new Subject(table.name(), position);
        Known earlier = known.get(subject);
        if (!hasParts) {
            List<PartRange> days = days(
                    table,
                    timeKey,
                    key,
                    position,
                    earlier == null ? List.of() : earlier.spans().getOrDefault("", List.of()));
            known.put(subject, new Known(table.uuid(), Map.of("", days)));
            return new TableRange(table, days, null);
        }
        List<Part> parts = parts(table, timeKey, key);
        Instant oldest = parts.stream()
                .map(part -> Instant.ofEpochSecond(part.modifiedAt()))
                .min(Comparator.naturalOrder())
                .orElse(null);
        Map<String, List<PartRange>> spans = new HashMap<>();
        List<Part> unread = new ArrayList<>();
        long allowance = parts.stream().mapToLong(Part::rows).sum() <= budget ? budget : budget / 8;
        for (Part part : parts) {
            List<PartRange> cached = earlier != null && earlier.uuid().equals(table.uuid())
                    ? earlier.spans().get(part.name())
                    : null;
            if (cached != null) {
                spans.put(part.name(), cached);
            } else if (part.name().startsWith("patch-")) {
                // A lightweight update may touch any row.
                spans.put(
                        part.name(),
                        List.of(new PartRange(PartName.parse(part.name()), Long.MIN_VALUE, Long.MAX_VALUE, 1, 0)));
            } else if (key == null || (part.rows() > allowance && part.bounded() != 0)) {
                spans.put(
                        part.name(),
                        List.of(new Found(part.name(), part.firstPosition(), part.lastPosition(), part.rows())
                                .span(timeKey)));
            } else {
                allowance -= part.rows();
                unread.add(part);
            }
        }
        if (!unread.isEmpty()) {
            spans.putAll(find(
                            table,
                            unread,
                            spans.keySet(),
                            position,
                            timeKey,
                            allowance < 0 && key != null && leadsSortingKey(table, key))
                    .stream()
                    .collect(groupingBy(Found::part, mapping(found -> found.span(timeKey), toList()))));
        }
        known.put(subject, new Known(table.uuid(), spans));
        return new TableRange(
                table, spans.values().stream().flatMap(List::stream).toList(), oldest);
    }

    /** The days of a table without parts. Those before the newest are counted, and only read again if their number of rows has changed. */
    private List<PartRange> days(
            TableInfo table,
            @Nullable TimeKey timeKey,
            @Nullable Expression key,
            String position,
            List<PartRange> earlier) {
        String day = timeKey != null && timeKey.isInstant()
                ? "toString(intDiv(" + position + ", " + TimeSteps.DAY + "))"
                : "''";
        List<PartRange> kept = List.of();
        String condition = "1";
        if (timeKey != null && key != null && earlier.size() > 1) {
            long newest =
                    earlier.stream().mapToLong(PartRange::first).max().orElseThrow() / TimeSteps.DAY * TimeSteps.DAY;
            List<PartRange> older =
                    earlier.stream().filter(span -> span.last() < newest).toList();
            String before = String.join(" AND ", timeKey.within(Sql.print(key), Long.MIN_VALUE, newest));
            if (newest > 0
                    && !before.isEmpty()
                    && connection
                                    .rows(
                                            "SELECT count() AS rows FROM "
                                                    + table.name().sql() + " WHERE " + before,
                                            Counted.class)
                                    .get(0)
                                    .rows()
                            == older.stream().mapToLong(PartRange::rows).sum()) {
                kept = older;
                condition = "NOT (" + before + ")";
            }
        }
        return Stream.concat(
                        kept.stream(),
                        scan(day, "count()", table.name().sql(), condition, position, timeKey).stream()
                                .map(found -> found.span(timeKey)))
                .toList();
    }

    /** Whether a table may have been written more than once. */
    public boolean mayHaveChanged(TableInfo table) {
        return !table.kind().hasParts()
                || parts(table, null, null).stream()
                        .map(part -> PartName.parse(part.name()))
                        .anyMatch(part -> part.mutation() > 0 || part.lastBlock() > 1);
    }

    /** Parts are named by exclusion, so that one which a merge has just made is not missed. */
    private List<Found> find(
            TableInfo table,
            List<Part> unread,
            Set<String> read,
            String position,
            @Nullable TimeKey timeKey,
            boolean byIndex) {
        Set<String> partitions = unread.stream()
                .map(part -> PartName.parse(part.name()).partition())
                .collect(toSet());
        String done = list(Stream.concat(
                Stream.of(""),
                read.stream()
                        .filter(name -> partitions.contains(PartName.parse(name).partition()))));
        if (byIndex) {
            String index = "mergeTreeIndex(" + Quoting.string(table.name().database()) + ", "
                    + Quoting.string(table.name().name()) + ")";
            try {
                return scan(
                        "part_name",
                        "greatest(sum(rows_in_granule), 1)",
                        index,
                        "part_name NOT IN " + done,
                        position,
                        timeKey);
            } catch (QueryFailure failure) {
                if (failure.kind() != QueryFailure.Kind.DENIED) {
                    throw failure;
                }
            }
        }
        return scan(
                "_part",
                "count()",
                table.name().sql(),
                "_partition_id IN " + list(partitions.stream()) + " AND _part NOT IN " + done,
                position,
                timeKey);
    }

    private List<Found> scan(
            String part, String rows, String from, String condition, String position, @Nullable TimeKey timeKey) {
        String day = timeKey != null && timeKey.isInstant() ? ", intDiv(mvw_position, " + TimeSteps.DAY + ")" : "";
        return connection.rows(
                "SELECT mvw_part AS part, mvw_first AS first_position, mvw_last AS last_position, mvw_rows AS rows FROM (SELECT %s AS mvw_part, min(%s AS mvw_position) AS mvw_first, max(mvw_position) AS mvw_last, %s AS mvw_rows FROM %s WHERE %s GROUP BY mvw_part%s) WHERE mvw_rows > 0"
                        .formatted(part, position, rows, from, condition, day),
                Found.class);
    }

    /** Smallest first. ClickHouse keeps the range of the one date or time column that a partition key reads. */
    private List<Part> parts(TableInfo table, @Nullable TimeKey timeKey, @Nullable Expression key) {
        String bounds = "0 AS first_position, 0 AS last_position, 0 AS bounded";
        ColumnInfo column = key == null
                ? null
                : TimeSteps.orderedBy(key).flatMap(table::column).orElse(null);
        if (timeKey != null
                && key != null
                && column != null
                && partitionTimeColumns(table).equals(List.of(column))) {
            String unit = requireNonNull(column.type()).unwrapped().isDate() ? "date" : "time";
            UnaryOperator<String> position = end -> timeKey.position(Sql.print(Expressions.substitute(
                    key,
                    Map.of(
                            column.name(),
                            Call.of("CAST", Identifier.of(end + "_" + unit), Literal.of(column.typeName()))))));
            boolean whole = timeKey.isInstant() || !column.typeName().contains("DateTime64");
            bounds = "%s AS first_position, %s AS last_position, toInt64(toUInt32(max_%s) > 0 AND %s) AS bounded"
                    .formatted(position.apply("min"), position.apply("max"), unit, whole);
        }
        return connection.rows(
                "SELECT name, rows, toUnixTimestamp(modification_time) AS modified_at, %s FROM system.parts WHERE database = %s AND table = %s AND active AND rows > 0 ORDER BY rows"
                        .formatted(
                                bounds,
                                Quoting.string(table.name().database()),
                                Quoting.string(table.name().name())),
                Part.class);
    }

    private static List<ColumnInfo> partitionTimeColumns(TableInfo table) {
        return table.partitionKey().stream()
                .flatMap(key -> Expressions.freeNames(key).stream())
                .distinct()
                .flatMap(name -> table.column(name).stream())
                .filter(column -> column.type() != null
                        && (column.type().unwrapped().isDate()
                                || column.type().unwrapped().isDateTime()))
                .toList();
    }

    private static boolean leadsSortingKey(TableInfo table, Expression key) {
        return !table.sortingKey().isEmpty()
                && TimeSteps.orderedBy(key)
                        .map(Identifier::of)
                        .filter(table.sortingKey().get(0)::equals)
                        .isPresent();
    }

    private static String list(Stream<String> texts) {
        return texts.map(Quoting::string).collect(joining(", ", "(", ")"));
    }
}
