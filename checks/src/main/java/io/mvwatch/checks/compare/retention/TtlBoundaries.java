package io.mvwatch.checks.compare.retention;

import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.IntegerType;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongFunction;

/**
 * Asks the server where on a table's time key a TTL or a cutoff ends, so that its own functions and time zones decide.
 *
 * @param key the time key as an expression over the table
 */
record TtlBoundaries(Connection connection, TableInfo table, TimeKey timeKey, Expression key) {
    private static final int MARGIN_SECONDS = ComparisonQuery.TTL_MARGIN_SECONDS;
    private static final int SAMPLED_ROWS = 20_000;

    private record Position(long position) {}

    /** The first position from which no row can have expired, if the TTL follows the key. It tries ages up to 16 years. */
    OptionalLong ofTtl(Expression expiry) {
        Expression rootKey = overRoots(key);
        Expression rootExpiry = overRoots(expiry);
        ColumnInfo column = TimeSteps.orderedBy(rootKey)
                .filter(name -> TimeSteps.orderedBy(rootExpiry).equals(Optional.of(name)))
                .flatMap(table::column)
                .orElse(null);
        DataType type = column == null ? null : column.type();
        if (column == null || type == null) {
            return OptionalLong.empty();
        }
        // An integer may count seconds or any thousandth of them; the smallest unit that is not expired at once is
        // right.
        boolean number = type.unwrapped().isNumber();
        List<Long> scales = number && !(type.unwrapped() instanceof IntegerType integer && integer.bits() < Long.SIZE)
                ? List.of(1L, 1_000L, 1_000_000L, 1_000_000_000L)
                : List.of(1L);
        Query values = select(
                "SELECT mvw_scale, _1 FROM _2",
                alias(
                        expression(number ? "CAST(mvw_time * mvw_scale, _1)" : "CAST(toDateTime(mvw_time), _1)", type),
                        column.name()),
                select(
                        "SELECT toInt64(arrayJoin([_1])) AS mvw_scale, toInt64(now()) - toInt64(60 * pow(1.002, arrayJoin(range(8000)))) AS mvw_time",
                        scales));
        // Where rows expire by the key itself a key goes whole, so the first that is left has lost nothing.
        boolean whole = rootKey instanceof Identifier && timeKey.step() >= TimeSteps.DAY;
        return ask(
                select(
                        "SELECT min(_1) AS mvw_position FROM _2 WHERE toDateTime64(_3, 0) > now() + _4 GROUP BY mvw_scale ORDER BY mvw_scale LIMIT 1",
                        timeKey.position(rootKey),
                        values,
                        rootExpiry,
                        MARGIN_SECONDS),
                whole ? 0 : timeKey.resolution());
    }

    /** The same for a TTL that reads other columns, as far as the shortest lifetime among some recent rows tells. */
    OptionalLong ofShortestLifetime(Expression expiry, long recent) {
        return !timeKey.isInstant()
                ? OptionalLong.empty()
                : ask(
                        select(
                                "SELECT toInt64(now()) + _1 - min(mvw_lifetime) AS mvw_position FROM _2 HAVING count() > 0",
                                MARGIN_SECONDS,
                                select(
                                        "SELECT toInt64(toDateTime64(_1, 0)) - _2 AS mvw_lifetime FROM _3 WHERE _4 LIMIT _5",
                                        expiry,
                                        timeKey.position(key),
                                        table.name(),
                                        timeKey.within(key, recent, Long.MAX_VALUE),
                                        SAMPLED_ROWS)),
                        timeKey.step());
    }

    /** The first position whose rows all pass a cutoff, if the cutoff follows the key. It tries the two days on each side. */
    OptionalLong ofCutoff(Cutoff cutoff) {
        ColumnInfo column = orderingColumn()
                .filter(found -> found.name().equals(cutoff.column()))
                .orElse(null);
        DataType type = column == null ? null : column.type();
        if (column == null || type == null) {
            return OptionalLong.empty();
        }
        Expression candidates = expression(
                type.unwrapped().isNumber()
                        ? "toInt64(_1) + arrayJoin([-1, 0])"
                        : "toDateTime64(_1, 0) + arrayJoin(arrayConcat([-1], arrayMap(x -> toInt64(x) * 900 - 172800, range(384)), arrayMap(x -> toInt64(x) * 900 - 172801, range(384))))",
                cutoff.bound());
        return ask(
                select(
                        "SELECT _1 AS mvw_position FROM _2 WHERE NOT _3 ORDER BY mvw_position DESC LIMIT 1",
                        timeKey.position(key),
                        select("SELECT _1", alias(expression("CAST(_1, _2)", candidates, type), column.name())),
                        cutoff.condition()),
                timeKey.resolution());
    }

    /** The first position that holds no row from before an instant. */
    OptionalLong ofInstant(Instant time) {
        ColumnInfo column = orderingColumn().filter(ColumnInfo::holdsTime).orElse(null);
        return column == null
                ? timeKey.positionOf(time)
                : ask(
                        select(
                                "SELECT _1 AS mvw_position",
                                timeKey.position(Expressions.substitute(
                                        key,
                                        Map.of(
                                                column.name(),
                                                expression(
                                                        "CAST(toDateTime(_1), _2)",
                                                        time.getEpochSecond() - 1,
                                                        column.typeName()))))),
                        timeKey.resolution());
    }

    /** The first position that lies a day past the earliest time by which the table is partitioned. */
    OptionalLong ofFirstPartition() {
        OptionalLong earliest = ask(
                select(
                        "SELECT toInt64(toDateTime64(min(_1), 0)) AS mvw_position FROM _2",
                        SqlTemplate.name(table.partitionTimeColumns().get(0).name()),
                        table.name()),
                TimeSteps.DAY);
        return earliest.isEmpty() ? earliest : ofInstant(Instant.ofEpochSecond(earliest.getAsLong()));
    }

    /** Whether two positions of a table that stores the key itself lie in different partitions. */
    boolean inDifferentPartitions(long one, long other) {
        List<Expression> partition = table.partitionKey().stream()
                .map(this::overRoots)
                .filter(part -> key instanceof Identifier name
                        && Expressions.freeNames(part).equals(Set.of(name.name())))
                .toList();
        LongFunction<Expression> at = position -> Expressions.substitute(
                expression("tuple(_1)", partition), Map.of(Sql.columnName(key), timeKey.valueAt(position)));
        return !partition.isEmpty()
                && ask(select("SELECT toInt64(_1 != _2) AS mvw_position", at.apply(one), at.apply(other)), 0)
                                .orElse(0)
                        == 1;
    }

    private Optional<ColumnInfo> orderingColumn() {
        return TimeSteps.orderedBy(key).flatMap(table::column);
    }

    private OptionalLong ask(Query query, long added) {
        try {
            return connection
                    .rows(Sql.print(select("SELECT mvw_position AS position FROM _1", query)), Position.class)
                    .stream()
                    .mapToLong(row -> row.position() + added)
                    .findFirst();
        } catch (QueryFailure failure) {
            if (failure.kind() == QueryFailure.Kind.INVALID_QUERY || failure.kind() == QueryFailure.Kind.BAD_VALUE) {
                return OptionalLong.empty();
            }
            throw failure;
        }
    }

    private Expression overRoots(Expression expression) {
        return overRoots(table, expression);
    }

    /** Writes out columns such as {@code day DEFAULT toDate(ts)}, so that two expressions meet in one column. */
    static Expression overRoots(TableInfo table, Expression expression) {
        Map<String, Expression> derived = new HashMap<>();
        for (String name : Expressions.freeNames(expression)) {
            table.column(name)
                    .filter(column -> column.expression() != null
                            && TimeSteps.orderedBy(column.expression()).isPresent())
                    .ifPresent(column -> derived.put(
                            name,
                            expression(
                                    "CAST(_1, _2)",
                                    overRoots(table, requireNonNull(column.expression())),
                                    column.typeName())));
        }
        return Expressions.substitute(expression, derived);
    }
}
