package io.mvwatch.engine.storage;

import io.mvwatch.engine.aggregate.Accumulator;
import io.mvwatch.engine.aggregate.AggregateFunction;
import io.mvwatch.engine.aggregate.StateColumns;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.StateColumn;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.SimpleAggregateFunctionType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One row for each key, as the Summing and Aggregating engines make it. What is not combined keeps its first value. */
final class Combination {
    private final Block rows;
    private final TableSchema schema;
    private final int[] groups;
    private final int count;
    private Block result;

    Combination(Block rows, int[] starts, TableSchema schema) {
        this.rows = rows;
        this.schema = schema;
        this.count = starts.length - 1;
        this.groups = new int[rows.rows()];
        for (int key = 0; key < count; key++) {
            Arrays.fill(groups, starts[key], starts[key + 1], key);
        }
        this.result = rows.take(Arrays.copyOf(starts, count));
    }

    Block aggregated() {
        for (Field field : rows.fields()) {
            if (isAggregate(field.type())
                    && !schema.clause().sortingKey().contains(Expression.Identifier.of(field.name()))) {
                aggregate(field);
            }
        }
        return result;
    }

    /** A row whose sums are all zero goes, unless the table also combines states or maps. */
    Block summed() {
        Set<String> keys = schema.keyColumns();
        List<String> listed = schema.engineColumns();
        Map<String, List<Field>> maps = new LinkedHashMap<>();
        List<Field> sums = new ArrayList<>();
        boolean keepsZeros = false;
        for (Field field : rows.fields()) {
            String nest = TableColumn.of(field).nest().orElse("");
            if (nest.endsWith("Map")) {
                maps.computeIfAbsent(nest, name -> new ArrayList<>()).add(field);
            } else if (!keys.contains(field.name()) && (listed.isEmpty() || listed.contains(field.name()))) {
                if (isAggregate(field.type())) {
                    aggregate(field);
                    keepsZeros = true;
                } else if (field.type().unwrapped().isNumber()) {
                    result = result.with(field, Sums.of(field.type(), rows.column(field.name()), groups, count));
                    sums.add(field);
                }
            }
        }
        for (List<Field> members : maps.values()) {
            if (members.stream().noneMatch(member -> keys.contains(member.name())) && SummedMap.fits(members)) {
                result = new SummedMap(members).sum(rows, groups, result);
                keepsZeros = true;
            }
        }
        return keepsZeros || sums.isEmpty()
                ? result
                : result.filter(Sums.anyNonZero(
                        sums.stream().map(field -> result.column(field.name())).toList(), count));
    }

    private static boolean isAggregate(DataType type) {
        return type instanceof AggregateFunctionType || type instanceof SimpleAggregateFunctionType;
    }

    private void aggregate(Field field) {
        Column values = rows.column(field.name()).flat();
        if (field.type() instanceof SimpleAggregateFunctionType simple) {
            result = result.with(field, merged(StateColumns.merger(simple), values, groups));
        } else if (count < rows.rows()) {
            AggregateFunctionType type = (AggregateFunctionType) field.type();
            result = result.with(
                    field,
                    StateColumns.isUnchangedByLoneMerge(type)
                            ? mergedWhereRepeated(type, values)
                            : merged(StateColumns.merger(type), values, groups));
        }
    }

    private Column merged(AggregateFunction merger, Column values, int[] owners) {
        Accumulator accumulator = merger.accumulator();
        accumulator.add(List.of(values), owners, count);
        return accumulator.result(count);
    }

    /** The state of a key that has one row is neither read nor copied. */
    private Column mergedWhereRepeated(AggregateFunctionType type, Column states) {
        boolean[] repeated = new boolean[groups.length];
        for (int row = 1; row < groups.length; row++) {
            repeated[row] = groups[row - 1] == groups[row];
            repeated[row - 1] |= repeated[row];
        }
        int[] chosen = Rows.where(repeated, true);
        Column merged = merged(StateColumns.merger(type), states.take(chosen), Rows.take(groups, chosen));
        @Nullable Object[] results = new Object[count];
        for (int row = 0; row < groups.length; row++) {
            results[groups[row]] = repeated[row] ? merged.value(groups[row]) : states.value(row);
        }
        return new StateColumn(results);
    }
}
