package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.any;
import static io.mvwatch.checks.sql.SqlTemplate.expression;

import com.google.common.math.LongMath;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The keys that one query compares. Every group in it is complete on both sides.
 *
 * @param ranges in order and apart; results are given for each
 */
public record Selection(List<Range> ranges, HashBucket bucket) {
    public static final Selection EVERYTHING = of(Range.ALL);

    private static final int MOST_CELLS = 100_000;

    public static Selection of(Range range) {
        return new Selection(List.of(range), HashBucket.WHOLE);
    }

    public Selection withRanges(List<Range> others) {
        return new Selection(others, bucket);
    }

    /** The condition that picks these keys from the outputs of one input's query. */
    public Expression onOutputs(AuditPlan plan, int input) {
        return condition(plan, key -> Optional.of(key.expected().get(input))).orElseThrow();
    }

    public Expression onTarget(AuditPlan plan) {
        return condition(plan, key -> Optional.of(key.actual())).orElseThrow();
    }

    /** The condition that picks the source rows behind these keys, if the keys can be computed there. */
    public Optional<Expression> onSource(AuditPlan plan, int input) {
        return condition(plan, key -> key.onSource(plan.inputs(), input));
    }

    /** The number of the range that a position lies in, from 0. */
    public Expression rangeNumber(Expression position) {
        return ranges.size() == 1
                ? expression("toInt64(materialize(0))")
                : expression("toInt64(indexOf(_1, roundDown(_2, _1))) - 1", starts(), position);
    }

    /** A position in the same range as the given one. Many rows share it, and it is much quicker to find than the range's number. */
    Expression cell(Expression position) {
        if (ranges.size() == 1) {
            return rangeNumber(position);
        }
        long first = ranges.get(0).from();
        long length = LongMath.saturatedSubtract(ranges.get(ranges.size() - 1).to(), first);
        long width = length == Long.MAX_VALUE
                ? 1
                : ranges.stream().mapToLong(range -> range.from() - first).reduce(0, LongMath::gcd);
        return length / width <= MOST_CELLS
                ? expression("intDiv(_1 - _2, _3) * _3 + _2", position, first, width)
                : expression("roundDown(_1, _2)", position, starts());
    }

    /** A range that starts at the lowest number is still the first if it starts just before the second. */
    private Expression starts() {
        return expression(
                "CAST([_1], 'Array(Int64)')",
                Stream.concat(
                                Stream.of(ranges.get(1).from() - 1),
                                ranges.stream().skip(1).map(Range::from))
                        .toList());
    }

    /** Plain values are hashed as they are. The others go as text, which every type has and which NULL does not swallow. */
    public static Expression hash(List<PlannedColumn> keys, Function<PlannedColumn, Expression> valueOf) {
        List<Expression> values = keys.stream()
                .map(key -> isPlain(key.type())
                        ? valueOf.apply(key)
                        : expression("toString(tuple(_1))", valueOf.apply(key)))
                .toList();
        return values.isEmpty() ? expression("toUInt64(0)") : expression("cityHash64(_1)", values);
    }

    private Optional<Expression> condition(AuditPlan plan, Function<PlannedColumn, Optional<Expression>> valueOf) {
        List<Expression> conditions = new ArrayList<>();
        TimeKey timeKey = plan.timeKey();
        if (timeKey != null) {
            Expression value = valueOf.apply(timeKey.key()).orElse(null);
            if (value == null) {
                return Optional.empty();
            }
            conditions.add(any(Range.joined(ranges).stream()
                    .map(range -> timeKey.within(value, range.from(), range.to()))
                    .toList()));
        }
        if (bucket.of() > 1) {
            conditions.add(expression(
                    "_1 % _2 = _3",
                    hash(plan.sourceKeys(), key -> valueOf.apply(key).orElseThrow()), bucket.of(), bucket.index()));
        }
        return Optional.of(all(conditions));
    }

    private static boolean isPlain(DataType type) {
        return !type.isNullable()
                && (type.isNativeInteger() || type.isString() || type.isDate() || type instanceof DateTimeType);
    }
}
