package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.TtlRule;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses the key along which a target's history is sliced. */
final class TimeKeySelector {
    private TimeKeySelector() {}

    static Optional<TimeKey> choose(TableInfo target, List<ViewInput> inputs, List<PlannedColumn> keys) {
        return keys.stream()
                .filter(key -> !key.type().isNullable()
                        && onSources(key, inputs).size() == inputs.size()
                        && isTime(key, inputs))
                .max(Comparator.comparingInt(key -> merit(key, target, inputs)))
                .map(key -> new TimeKey(key, step(key, inputs)));
    }

    private static boolean isTime(PlannedColumn key, List<ViewInput> inputs) {
        DataType type = key.type().unwrapped();
        if (type.isDate() || type.isDateTime()) {
            return onSources(key, inputs).stream()
                    .noneMatch(value -> Expressions.freeNames(value).isEmpty());
        }
        return type.isNativeInteger()
                && IntStream.range(0, inputs.size()).allMatch(input -> {
                    Expression value = key.onSource(inputs, input).orElseThrow();
                    return TimeSteps.orderedBy(value)
                            .filter(column -> holdsTime(inputs.get(input).source(), column))
                            .isPresent();
                });
    }

    private static boolean holdsTime(TableInfo source, String column) {
        DataType type = source.column(column)
                .map(ColumnInfo::type)
                .map(DataType::unwrapped)
                .orElse(Types.NOTHING);
        return type.isDate()
                || type.isDateTime()
                || Stream.of(
                                source.mergeKey().stream(),
                                source.expiries().stream().map(TtlRule::expiry),
                                source.columns().stream()
                                        .map(ColumnInfo::expression)
                                        .filter(Objects::nonNull))
                        .flatMap(each -> each)
                        .anyMatch(key -> TimeSteps.handlesTime(key)
                                && Expressions.freeNames(key).contains(column));
    }

    /** Best is a key that the TTLs follow, and then one that prunes what is read. */
    private static int merit(PlannedColumn key, TableInfo target, List<ViewInput> inputs) {
        int merit = (key.type().unwrapped().isInteger() ? 0 : 1)
                + inputs.size() * merit(target, Expressions.freeNames(key.actual()));
        for (int input = 0; input < inputs.size(); input++) {
            merit += 2
                    * merit(
                            inputs.get(input).source(),
                            Expressions.freeNames(key.onSource(inputs, input).orElseThrow()));
        }
        return merit;
    }

    private static int merit(TableInfo table, Set<String> columns) {
        boolean expires = table.expiries().stream()
                .anyMatch(rule -> !Collections.disjoint(Expressions.freeNames(rule.expiry()), columns));
        return (expires ? 8 : 0) + (Collections.disjoint(table.mergeKeyColumns(), columns) ? 0 : 2);
    }

    private static long step(PlannedColumn key, List<ViewInput> inputs) {
        DataType type = key.type().unwrapped();
        return type.isInteger()
                ? 1
                : onSources(key, inputs).stream()
                        .mapToLong(TimeSteps::step)
                        .reduce(type.isDate() ? TimeSteps.DAY : 1, Math::max);
    }

    private static List<Expression> onSources(PlannedColumn key, List<ViewInput> inputs) {
        return IntStream.range(0, inputs.size())
                .mapToObj(input -> key.onSource(inputs, input))
                .flatMap(Optional::stream)
                .toList();
    }
}
