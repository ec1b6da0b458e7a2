package io.mvwatch.checks.compare.sampling;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Sql;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Asks the server where on the axis a TTL or a cutoff ends, so that its own functions and time zones decide. */
final class TtlBoundaries {
    /** A row that expires within this time may go while it is being compared. */
    private static final int MARGIN_SECONDS = 600;

    private record Position(long position) {}

    private final Connection connection;
    private final TimeKey timeKey;

    TtlBoundaries(Connection connection, TimeKey timeKey) {
        this.connection = connection;
        this.timeKey = timeKey;
    }

    /** The first position from which no row can have expired, if the TTL follows the key. It tries ages up to 16 years. */
    OptionalLong ofTtl(TableInfo table, Expression key, Expression expiry) {
        Expression rootKey = overRoots(table, key);
        Expression rootExpiry = overRoots(table, expiry);
        ColumnInfo column = TimeSteps.orderedBy(rootKey)
                .filter(name -> TimeSteps.orderedBy(rootExpiry).equals(Optional.of(name)))
                .flatMap(table::column)
                .orElse(null);
        if (column == null || column.type() == null) {
            return OptionalLong.empty();
        }
        // An integer may count seconds or any thousandth of them; the smallest unit that is not expired at once is
        // right.
        boolean number = column.type().unwrapped().isNumber();
        String scales = number && column.typeName().contains("64") ? "[1, 1000, 1000000, 1000000000]" : "[1]";
        return after("""
                SELECT min(%s) AS mvw_position FROM (SELECT mvw_scale, CAST(%s, %s) AS %s FROM (SELECT toInt64(arrayJoin(%s)) AS mvw_scale,
                toInt64(now()) - toInt64(60 * pow(1.002, arrayJoin(range(8000)))) AS mvw_time))
                WHERE toDateTime64(%s, 0) > now() + %d GROUP BY mvw_scale ORDER BY mvw_scale LIMIT 1""".formatted(
                        timeKey.position(Sql.print(rootKey)),
                        number ? "mvw_time * mvw_scale" : "toDateTime(mvw_time)",
                        Quoting.string(column.typeName()),
                        Quoting.identifier(column.name()),
                        scales,
                        Sql.print(rootExpiry),
                        MARGIN_SECONDS));
    }

    /** The first position whose rows all pass a cutoff, if the cutoff follows the key. It tries the two days on each side. */
    OptionalLong ofCutoff(TableInfo table, Expression key, Cutoff cutoff) {
        ColumnInfo column = TimeSteps.orderedBy(key)
                .filter(cutoff.column()::equals)
                .flatMap(table::column)
                .orElse(null);
        if (column == null || column.type() == null) {
            return OptionalLong.empty();
        }
        String type = Quoting.string(column.typeName());
        String bound = Sql.print(cutoff.bound());
        String candidates = column.type().unwrapped().isNumber()
                ? "toInt64(" + bound + ") + arrayJoin([-1, 0])"
                : "toDateTime64(" + bound
                        + ", 0) + arrayJoin(arrayConcat([-1], arrayMap(x -> toInt64(x) * 900 - 172800, range(384)), arrayMap(x -> toInt64(x) * 900 - 172801, range(384))))";
        return after(
                "SELECT %s AS mvw_position FROM (SELECT CAST(%s, %s) AS %s) WHERE NOT (%s) ORDER BY mvw_position DESC LIMIT 1"
                        .formatted(
                                timeKey.position(Sql.print(key)),
                                candidates,
                                type,
                                Quoting.identifier(column.name()),
                                Sql.print(cutoff.condition())));
    }

    /** The first position that holds no row from before an instant. */
    OptionalLong ofInstant(TableInfo table, Expression key, Instant time) {
        ColumnInfo column = TimeSteps.orderedBy(key)
                .flatMap(table::column)
                .filter(each -> each.typeName().contains("Date"))
                .orElse(null);
        return column == null
                ? timeKey.positionOf(time)
                : after("SELECT "
                        + timeKey.position(Sql.print(Expressions.substitute(
                                key,
                                Map.of(
                                        column.name(),
                                        Call.of(
                                                "CAST",
                                                Call.of("toDateTime", Literal.of(time.getEpochSecond() - 1)),
                                                Literal.of(column.typeName()))))))
                        + " AS mvw_position");
    }

    private OptionalLong after(String query) {
        try {
            return connection.rows("SELECT mvw_position AS position FROM (" + query + ")", Position.class).stream()
                    .mapToLong(row -> row.position() + timeKey.resolution())
                    .findFirst();
        } catch (QueryFailure failure) {
            if (failure.kind() == QueryFailure.Kind.INVALID_QUERY || failure.kind() == QueryFailure.Kind.BAD_VALUE) {
                return OptionalLong.empty();
            }
            throw failure;
        }
    }

    /** Writes out columns such as {@code day DEFAULT toDate(ts)}, so that two expressions meet in one column. */
    private static Expression overRoots(TableInfo table, Expression expression) {
        Map<String, Expression> derived = new HashMap<>();
        for (String name : Expressions.freeNames(expression)) {
            table.column(name)
                    .filter(column -> column.expression() != null
                            && TimeSteps.orderedBy(column.expression()).isPresent())
                    .ifPresent(column -> derived.put(
                            name,
                            Call.of(
                                    "CAST",
                                    overRoots(table, requireNonNull(column.expression())),
                                    Literal.of(column.typeName()))));
        }
        return Expressions.substitute(expression, derived);
    }
}
