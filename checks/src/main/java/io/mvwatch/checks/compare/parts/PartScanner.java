package io.mvwatch.checks.compare.parts;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.MeasurePlanner;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.IntegerType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows of parts by day, and by hour since yesterday if the time key is that fine.
 *
 * @param key the time key as an expression over the table
 */
record PartScanner(
        Connection connection,
        TableInfo table,
        @Nullable TimeKey timeKey,
        @Nullable Expression key,
        Instant now) {
    private static final long DAY = TimeSteps.DAY;
    private static final long HOUR = 3_600;

    private record Found(String part, long firstPosition, long lastPosition, long rows, long weight) {}

    Expression position() {
        return timeKey == null || key == null ? expression("toInt64(0)") : timeKey.position(key);
    }

    long step() {
        return timeKey == null ? 1 : timeKey.step();
    }

    /** The start of the day or hour in which a position is counted. */
    long cell(long position) {
        if (timeKey == null || !timeKey.isInstant()) {
            return 0;
        }
        long width = position >= hoursFrom() ? HOUR : DAY;
        return position / width * width;
    }

    /** Parts are named by exclusion, so that one which a merge has just made is not missed. */
    Map<String, List<PartRange>> partsExcept(Set<String> partitions, List<String> known) {
        try {
            return scanParts(partitions, known);
        } catch (QueryFailure failure) {
            if (failure.kind() != QueryFailure.Kind.READ_LIMIT || partitions.size() == 1) {
                throw failure;
            }
            Map<String, List<PartRange>> found = new HashMap<>();
            Iterables.partition(partitions, (partitions.size() + 1) / 2)
                    .forEach(half -> found.putAll(partsExcept(new TreeSet<>(half), known)));
            return found;
        }
    }

    private Map<String, List<PartRange>> scanParts(Set<String> partitions, List<String> known) {
        return scan(
                name("_part"),
                expression("count()"),
                weight(),
                table.name(),
                expression(
                        "_partition_id IN tuple(_1) AND _part NOT IN tuple('', _2)", List.copyOf(partitions), known));
    }

    /** The same from the primary index alone, which gives estimates. */
    Map<String, List<PartRange>> indexesExcept(List<String> known) {
        Relation index = new Relation.TableFunction(
                Call.of(
                        "mergeTreeIndex",
                        Literal.of(table.name().database()),
                        Literal.of(table.name().name())),
                null,
                false);
        return Maps.transformValues(
                scan(
                        name("part_name"),
                        expression("greatest(sum(rows_in_granule), 1)"),
                        Optional.empty(),
                        index,
                        expression("part_name NOT IN tuple('', _1)", known)),
                PartScanner::upToNextMark);
    }

    /** The index holds the first key of each granule, whose rows may lie anywhere before the next. */
    private static List<PartRange> upToNextMark(List<PartRange> marks) {
        List<PartRange> ordered = marks.stream()
                .sorted(Comparator.comparingLong(PartRange::first))
                .toList();
        return IntStream.range(0, ordered.size())
                .mapToObj(index -> index + 1 < ordered.size()
                        ? ordered.get(index).upTo(ordered.get(index + 1).first())
                        : ordered.get(index))
                .toList();
    }

    List<PartRange> partFrom(String part, long position) {
        return scan(
                        name("_part"),
                        expression("count()"),
                        weight(),
                        table.name(),
                        expression("_part = _1 AND _2", part, from(position)))
                .getOrDefault(part, List.of());
    }

    /** The days of a table without parts. Those before the newest are counted, and only read again if their number of rows has changed. */
    List<PartRange> days(List<PartRange> earlier) {
        long newest = earlier.stream().mapToLong(PartRange::first).max().orElse(0) / DAY * DAY;
        List<PartRange> older =
                earlier.stream().filter(range -> range.last() < newest).toList();
        boolean olderStand = timeKey != null
                && key != null
                && !older.isEmpty()
                && newest > 0
                && scan(
                                        Literal.of(""),
                                        expression("count()"),
                                        Optional.empty(),
                                        table.name(),
                                        expression("NOT _1", from(newest)))
                                .values()
                                .stream()
                                .flatMap(List::stream)
                                .mapToLong(PartRange::rows)
                                .sum()
                        == older.stream().mapToLong(PartRange::rows).sum();
        Expression day = timeKey != null && timeKey.isInstant()
                ? expression("toString(intDiv(_1, _2))", position(), DAY)
                : Literal.of("");
        return Stream.concat(
                        olderStand ? older.stream() : Stream.empty(),
                        scan(day, expression("count()"), weight(), table.name(), olderStand ? from(newest) : TRUE)
                                .values()
                                .stream()
                                .flatMap(List::stream))
                .toList();
    }

    /** The number of rows or, where merges combine them, their counts and unsigned sums. */
    Optional<Expression> weight() {
        if (!table.kind().merges()) {
            return Optional.of(expression("count()"));
        }
        return table.columns().stream()
                .flatMap(column -> MeasurePlanner.engineFold(table, column)
                        .filter(fold -> fold.equals("countMerge")
                                || (fold.matches("sum(Merge)?") && isUnsigned(requireNonNull(column.type()))))
                        .map(fold -> expression("toInt64(ifNull(_1, 0))", Call.of(fold, name(column.name()))))
                        .stream())
                .reduce((left, right) -> expression("_1 + _2", left, right));
    }

    private static boolean isUnsigned(DataType type) {
        return type instanceof AggregateFunctionType state
                ? isUnsigned(state.arguments().get(0))
                : type.unwrapped() instanceof IntegerType integer && !integer.signed() && integer.isNativeInteger();
    }

    private Expression from(long position) {
        return requireNonNull(timeKey).within(requireNonNull(key), position, Long.MAX_VALUE);
    }

    private long hoursFrom() {
        return step() < DAY ? (now.getEpochSecond() / DAY - 1) * DAY : Long.MAX_VALUE;
    }

    private Map<String, List<PartRange>> scan(
            Expression part, Expression rows, Optional<Expression> weight, Object from, Expression condition) {
        List<Expression> cell = timeKey != null && timeKey.isInstant()
                ? List.of(expression(
                        "if(mvw_position >= _1, intDiv(mvw_position, _2) * _2, intDiv(mvw_position, _3) * _3)",
                        hoursFrom(),
                        HOUR,
                        DAY))
                : List.of();
        Query cells = select("""
                SELECT _1 AS mvw_part, min(_2 AS mvw_position) AS mvw_first, max(mvw_position) AS mvw_last, _3 AS mvw_rows, toInt64(_4) AS mvw_weight
                FROM _5 WHERE _6 GROUP BY mvw_part, _7""", part, position(), rows, weight.orElse(FALSE), from, condition, cell);
        Map<String, List<PartRange>> found = new HashMap<>();
        for (Found row : connection.rows(Sql.print(select("""
                SELECT mvw_part AS part, mvw_first AS first_position, mvw_last AS last_position, mvw_rows AS rows, mvw_weight AS weight
                FROM _1 WHERE mvw_rows > 0""", cells)), Found.class)) {
            PartName name = PartName.parse(row.part());
            found.computeIfAbsent(row.part(), unused -> new ArrayList<>())
                    .add(new PartRange(
                            name,
                            row.firstPosition(),
                            row.lastPosition(),
                            step(),
                            row.rows(),
                            weight.isPresent() ? OptionalLong.of(row.weight()) : OptionalLong.empty(),
                            name.lastBlock()));
        }
        return found;
    }
}
