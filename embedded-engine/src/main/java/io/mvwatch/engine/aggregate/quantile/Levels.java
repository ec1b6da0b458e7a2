package io.mvwatch.engine.aggregate.quantile;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.stream.IntStream;

/** The levels that a call asks for: one, or in the plural an array of them. */
record Levels(List<Double> values, boolean plural) {
    static Levels of(AggregateCall call, boolean plural) {
        List<Double> values = IntStream.range(0, call.parameters().size())
                .mapToObj(call::number)
                .toList();
        if (values.stream().anyMatch(level -> !(level >= 0 && level <= 1)) || (!plural && values.size() > 1)) {
            throw call.refuse("needs " + (plural ? "levels" : "one level") + " from 0 to 1");
        }
        if (plural && values.isEmpty()) {
            throw call.unsupported();
        }
        return new Levels(values.isEmpty() ? List.of(0.5) : values, plural);
    }

    DataType resultType(DataType element) {
        return plural ? new ArrayType(element) : element;
    }

    /** What an exact quantile of no values is. */
    Object absent(DataType type) {
        return type.isFloat() && !plural ? Double.NaN : Values.copy(Columns.defaults(type, 1), 0);
    }

    void append(List<?> results, ColumnBuilder output) {
        output.appendValue(plural ? results : results.get(0));
    }
}
