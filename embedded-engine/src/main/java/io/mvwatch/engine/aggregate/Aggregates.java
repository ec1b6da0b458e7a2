package io.mvwatch.engine.aggregate;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.Arrays;
import java.util.List;

/** Finds aggregate functions by name, with their combinators. */
public final class Aggregates {
    private Aggregates() {}

    public static boolean exists(String name) {
        return name.equalsIgnoreCase("count");
    }

    /** Binds a function; {@code parameters} are literals as ClickHouse prints them. */
    public static AggregateFunction bind(String name, List<String> parameters, List<DataType> arguments) {
        if (!exists(name) || !parameters.isEmpty() || !arguments.isEmpty()) {
            throw new UnsupportedException("aggregate function " + name + arguments);
        }
        return new AggregateFunction() {
            @Override
            public DataType resultType() {
                return Types.UINT64;
            }

            @Override
            public Accumulator accumulator() {
                return new RowCounts();
            }
        };
    }

    private static final class RowCounts implements Accumulator {
        private long[] counts = new long[0];

        @Override
        public void add(List<Column> arguments, int[] groups, int groupCount) {
            if (counts.length < groupCount) {
                counts = Arrays.copyOf(counts, Rows.grownLength(counts.length, groupCount));
            }
            for (int group : groups) {
                counts[group]++;
            }
        }

        @Override
        public Column result(int groupCount) {
            return new LongColumn(Arrays.copyOf(counts, groupCount));
        }

        @Override
        public long byteSize() {
            return (long) Long.BYTES * counts.length;
        }
    }
}
