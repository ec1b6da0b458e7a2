package io.mvwatch.engine.query;

import io.mvwatch.engine.aggregate.Accumulator;
import io.mvwatch.engine.aggregate.AggregateFunction;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.type.Layout;
import java.util.List;

/** An aggregate over each row's frame. While a frame only grows, only its new rows are added. */
record FrameAggregation(AggregateFunction function, List<Column> arguments, Frames frames) {
    Column compute() {
        ColumnBuilder results = ColumnBuilder.of(function.resultType());
        int[] resultOfRow = new int[frames.size()];
        Accumulator accumulator = function.accumulator();
        int start = 0;
        int end = 0;
        for (int row = 0; row < resultOfRow.length; row++) {
            int newStart = frames.start(row);
            int newEnd = Math.max(newStart, frames.end(row));
            if (row == 0 || newStart != start || newEnd != end) {
                // A state in the results must not change, so its accumulator is not used again.
                if (newStart != start || newEnd < end || function.resultType().layout() == Layout.STATE) {
                    accumulator = function.accumulator();
                    end = newStart;
                }
                accumulator.add(Columns.take(arguments, Rows.range(end, newEnd)), new int[newEnd - end], 1);
                results.append(accumulator.result(1), 0);
                start = newStart;
                end = newEnd;
            }
            resultOfRow[row] = results.size() - 1;
        }
        return results.build().take(resultOfRow);
    }
}
