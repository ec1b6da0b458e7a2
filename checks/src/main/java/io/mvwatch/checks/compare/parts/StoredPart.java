package io.mvwatch.checks.compare.parts;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An active row of {@code system.parts}. Times are seconds since 1970.
 *
 * @param firstExpiry when the TTL deletes the part's first row, or 0; {@code lastExpiry} likewise
 * @param hasDeletes whether a lightweight DELETE hides some of its {@code rows}
 * @param bounded whether the two positions are known
 */
record StoredPart(
        String name,
        long rows,
        long modifiedAt,
        long firstExpiry,
        long lastExpiry,
        boolean hasDeletes,
        long firstPosition,
        long lastPosition,
        boolean bounded) {
    /** Smallest first. ClickHouse keeps the range of the one date or time column that a partition key reads. */
    static List<StoredPart> read(
            Connection connection, TableInfo table, @Nullable TimeKey timeKey, @Nullable Expression key) {
        List<Expression> bounds = List.of(FALSE, FALSE, FALSE);
        ColumnInfo column = key == null
                ? null
                : TimeSteps.orderedBy(key).flatMap(table::column).orElse(null);
        if (timeKey != null
                && key != null
                && column != null
                && table.partitionTimeColumns().equals(List.of(column))) {
            DataType type = requireNonNull(column.type()).unwrapped();
            String unit = type.isDate() ? "date" : "time";
            Function<String, Expression> position = end -> timeKey.position(Expressions.substitute(
                    key,
                    Map.of(
                            column.name(),
                            expression("CAST(_1, _2)", SqlTemplate.name(end + unit), column.typeName()))));
            bounds = List.of(
                    position.apply("min_"),
                    position.apply("max_"),
                    timeKey.isInstant() || !(type instanceof DateTime64Type)
                            ? expression("toUInt32(_1) > 0", SqlTemplate.name("max_" + unit))
                            : FALSE);
        }
        return connection.rows(
                Sql.print(select(
                        """
                SELECT name, rows, toUnixTimestamp(modification_time) AS modified_at,
                    toUnixTimestamp(delete_ttl_info_min) AS first_expiry, toUnixTimestamp(delete_ttl_info_max) AS last_expiry,
                    toBool(has_lightweight_delete) AS has_deletes, _1 AS first_position, _2 AS last_position, toBool(_3) AS bounded
                FROM system.parts WHERE database = _4 AND table = _5 AND active ORDER BY rows""",
                        bounds.get(0),
                        bounds.get(1),
                        bounds.get(2),
                        table.name().database(),
                        table.name().name())),
                StoredPart.class);
    }

    PartName parsed() {
        return PartName.parse(name);
    }
}
