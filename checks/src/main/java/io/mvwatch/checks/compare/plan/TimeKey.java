package io.mvwatch.checks.compare.plan;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A time key, as positions on a line: seconds since 1970 for a date or time, the number itself for an integer.
 *
 * @param step about how many positions lie between two values of the key
 */
public record TimeKey(PlannedColumn key, long step) {
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").withZone(ZoneOffset.UTC);
    private static final long END_OF_DATE = 65_536 * TimeSteps.DAY;
    private static final long END_OF_DATETIME = 1L << 32;
    private static final long START_OF_WIDE_TYPES =
            Instant.parse("1900-01-01T00:00:00Z").getEpochSecond();
    private static final long END_OF_WIDE_TYPES =
            Instant.parse("2300-01-01T00:00:00Z").getEpochSecond();

    public boolean isInstant() {
        return type().isDate() || type().isDateTime();
    }

    /** The distance between the two closest values that the key's type can hold. */
    public long resolution() {
        return type().isDate() ? TimeSteps.DAY : 1;
    }

    /** The position of a value of the key. */
    public Expression position(Expression value) {
        if (type() instanceof DateTime64Type) {
            // Before 1970 a plain conversion would round the fraction up.
            return expression("toInt64(toStartOfSecond(_1))", value);
        }
        return expression(type().isDate() ? "toInt64(toInt32(_1)) * 86400" : "toInt64(_1)", value);
    }

    /** The condition that keeps a value of the key within the positions; bounds beyond its type are left out. */
    public Expression within(Expression value, long from, long to) {
        boolean narrow = type() == Types.DATE || type() instanceof DateTimeType;
        long start = !isInstant() ? Long.MIN_VALUE : narrow ? 0 : START_OF_WIDE_TYPES;
        long end = !isInstant()
                ? Long.MAX_VALUE
                : !narrow ? END_OF_WIDE_TYPES : type().isDate() ? END_OF_DATE : END_OF_DATETIME;
        if (from >= end || to <= start) {
            return FALSE;
        }
        return all(List.of(
                from > start ? expression("_1 >= _2", value, literal(from)) : TRUE,
                to < end ? expression("_1 < _2", value, literal(to)) : TRUE));
    }

    /** The position for people to read. */
    public String describe(long position) {
        if (!isInstant()) {
            return key.name() + " " + position;
        }
        return type().isDate()
                ? day(Math.floorDiv(position, TimeSteps.DAY))
                : SECONDS.format(Instant.ofEpochSecond(position)) + " UTC";
    }

    /** The first and last position for people to read, with its preposition. */
    public String describe(long first, long last) {
        return describe(first).equals(describe(last))
                ? (type().isDate() ? "of " : "at ") + describe(first)
                : "from " + describe(first) + " to " + describe(last);
    }

    /** The position of an instant; an integer key has none. */
    public OptionalLong positionOf(Instant time) {
        return isInstant() ? OptionalLong.of(time.getEpochSecond()) : OptionalLong.empty();
    }

    /** The value of the key at a position. */
    public Expression valueAt(long position) {
        return expression("CAST(_1, _2)", literal(position), key.storedType().plain());
    }

    public @Nullable TimeRange range(long from, long to) {
        return isInstant() ? new TimeRange(Instant.ofEpochSecond(from), Instant.ofEpochSecond(to)) : null;
    }

    private Expression literal(long position) {
        if (!isInstant()) {
            return Literal.of(position);
        }
        if (type().isDate()) {
            return Literal.of(day(-Math.floorDiv(-position, TimeSteps.DAY)));
        }
        return expression(
                type() instanceof DateTimeType ? "toDateTime(_1, 'UTC')" : "toDateTime64(_1, 0, 'UTC')",
                SECONDS.format(Instant.ofEpochSecond(position)));
    }

    private static String day(long epochDay) {
        return LocalDate.ofEpochDay(epochDay).toString();
    }

    private DataType type() {
        return key.type().unwrapped();
    }
}
