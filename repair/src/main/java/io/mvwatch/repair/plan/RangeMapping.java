package io.mvwatch.repair.plan;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import com.google.common.collect.Lists;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.HashBucket;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Finds the keys of a lower target that the rows in some ranges of an upper one reach. */
record RangeMapping(Connection connection, AuditPlan upper, AuditPlan lower, int input) {
    private static final int RANGES_AT_ONCE = 100;

    private record Positions(List<Long> positions) {}

    Change of(Change change) {
        TimeKey from = upper.timeKey();
        TimeKey to = lower.timeKey();
        Expression key = lower.timeKeyOnSource(input).orElse(null);
        if (from == null || to == null || key == null) {
            return new Change(
                    List.of(Range.ALL), change.replaced().isEmpty() ? List.of() : List.of(Range.ALL), change.keys());
        }
        if (from.key().actual() instanceof Identifier column
                && TimeSteps.orderedBy(key).equals(Optional.of(column.name()))) {
            LongFunction<Expression> position =
                    at -> to.position(Expressions.substitute(key, Map.of(column.name(), from.valueAt(at))));
            return new Change(
                    inOrder(change.touched(), position, from, to),
                    inOrder(change.replaced(), position, from, to),
                    change.keys());
        }
        // Added rows can have any key. Those that go are still there, and can be asked.
        return new Change(
                List.of(Range.ALL),
                change.replaced().isEmpty() ? List.of() : reachedBy(change.replaced(), to, key),
                change.keys());
    }

    private List<Range> inOrder(List<Range> ranges, LongFunction<Expression> position, TimeKey from, TimeKey to) {
        List<Range> mapped = new ArrayList<>();
        for (List<Range> some : Lists.partition(ranges, RANGES_AT_ONCE)) {
            List<Expression> ends = some.stream()
                    .flatMap(range -> Stream.of(
                            range.from() == Long.MIN_VALUE ? FALSE : position.apply(range.from()),
                            range.to() == Long.MAX_VALUE
                                    ? FALSE
                                    : position.apply(
                                            Math.floorDiv(range.to() - 1, from.resolution()) * from.resolution())))
                    .toList();
            List<Long> found = positions(select("SELECT [_1] AS positions", ends));
            for (int index = 0; index < some.size(); index++) {
                Range range = some.get(index);
                long first = range.from() == Long.MIN_VALUE ? Long.MIN_VALUE : found.get(2 * index);
                long end = range.to() == Long.MAX_VALUE ? Long.MAX_VALUE : found.get(2 * index + 1) + to.resolution();
                if (first < end) {
                    mapped.add(new Range(first, end));
                }
            }
        }
        return Range.joined(mapped);
    }

    private List<Range> reachedBy(List<Range> ranges, TimeKey to, Expression key) {
        List<Long> ends = positions(select(
                "SELECT [mvw_first, mvw_last] AS positions FROM _1",
                select(
                        "SELECT min(_1) AS mvw_first, max(_1) AS mvw_last FROM _2 WHERE _3",
                        to.position(key),
                        upper.target().name(),
                        new Selection(ranges, HashBucket.WHOLE).onTarget(upper))));
        return List.of(new Range(ends.get(0), ends.get(1) + to.resolution()));
    }

    private List<Long> positions(Query query) {
        return connection.rows(Sql.print(query), Positions.class).get(0).positions();
    }
}
