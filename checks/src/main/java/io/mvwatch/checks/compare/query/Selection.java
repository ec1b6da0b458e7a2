package io.mvwatch.checks.compare.query;

import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The keys that one query compares. Every group in it is complete on both sides.
 *
 * @param ranges in order and apart; results are given for each
 */
public record Selection(List<Range> ranges, HashBucket share, ComparisonMode mode) {
    public static final Selection EVERYTHING =
            new Selection(List.of(Range.ALL), HashBucket.WHOLE, ComparisonMode.EXACT);

    public Selection withRanges(List<Range> others) {
        return new Selection(others, share, mode);
    }

    /** The condition that picks these keys, given each key's value in some table; empty if a value is missing. */
    public Optional<String> condition(AuditPlan plan, Function<PlannedColumn, Optional<Expression>> valueOf) {
        List<String> conditions = new ArrayList<>();
        TimeKey timeKey = plan.timeKey();
        if (timeKey != null) {
            String value = valueOf.apply(timeKey.key()).map(Sql::print).orElse(null);
            if (value == null) {
                return Optional.empty();
            }
            conditions.add(Range.joined(ranges).stream()
                    .map(range -> all(timeKey.within(value, range.from(), range.to())))
                    .collect(joining(" OR ", "(", ")")));
        }
        if (share.of() > 1) {
            conditions.add(hash(plan.sourceKeys(), key -> valueOf.apply(key).orElseThrow()) + " % " + share.of() + " = "
                    + share.index());
        }
        return Optional.of(all(conditions));
    }

    /** Plain values are hashed as they are. The others go as text, which every type has and which NULL does not swallow. */
    public static String hash(List<PlannedColumn> keys, Function<PlannedColumn, Expression> valueOf) {
        return keys.stream()
                .map(key -> {
                    DataType type = key.type();
                    String value = Sql.print(valueOf.apply(key));
                    boolean plain = !type.isNullable()
                            && (type.isNativeInteger()
                                    || type.isString()
                                    || type.isDate()
                                    || type instanceof DateTimeType);
                    return plain ? value : "toString(tuple(" + value + "))";
                })
                .collect(joining(", ", "cityHash64(", ")"));
    }

    private static String all(List<String> conditions) {
        return conditions.isEmpty() ? "1" : String.join(" AND ", conditions);
    }
}
