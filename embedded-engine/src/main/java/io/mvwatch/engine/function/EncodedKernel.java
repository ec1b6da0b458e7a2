package io.mvwatch.engine.function;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ConstantColumn;
import io.mvwatch.engine.column.DictionaryColumn;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Runs a pure kernel once for each distinct input, where the columns' encoding makes that cheap. */
record EncodedKernel(Kernel inner, DataType type) implements Kernel {
    /** A dictionary pays off when each entry stands for this many rows. */
    private static final int ROWS_PER_ENTRY = 4;

    @Override
    public Column apply(Arguments arguments) {
        if (arguments.rows() < ROWS_PER_ENTRY) {
            return inner.apply(arguments);
        }
        Column varying = null;
        for (int index = 0; index < arguments.count(); index++) {
            if (!(arguments.encoded(index) instanceof ConstantColumn)) {
                if (varying != null) {
                    return inner.apply(arguments);
                }
                varying = arguments.encoded(index);
            }
        }
        if (varying == null) {
            return new ConstantColumn(applyTo(arguments, LongColumn.of(0)), arguments.rows());
        }
        if (varying instanceof LongColumn longs && type.unwrapped().layout() == Layout.BYTES) {
            varying = encodeNarrowRange(longs);
        }
        if (varying instanceof DictionaryColumn coded && coded.dictionary().size() <= coded.size() / ROWS_PER_ENTRY) {
            try {
                return new DictionaryColumn(applyTo(arguments, coded.dictionary()), coded.codes());
            } catch (EngineException perhapsOfAnUnusedEntry) {
                return inner.apply(arguments);
            }
        }
        return inner.apply(arguments);
    }

    /** Runs the kernel with {@code entries} in place of the argument that is not constant. */
    private Column applyTo(Arguments arguments, Column entries) {
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < arguments.count(); index++) {
            columns.add(
                    arguments.encoded(index) instanceof ConstantColumn constant
                            ? new ConstantColumn(constant.single(), entries.size())
                            : entries);
        }
        return inner.apply(new Arguments(columns, entries.size()));
    }

    private static Column encodeNarrowRange(LongColumn column) {
        long[] values = column.values();
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        for (long value : values) {
            least = Math.min(least, value);
            most = Math.max(most, value);
        }
        if (most - least < 0 || most - least >= values.length / ROWS_PER_ENTRY) {
            return column;
        }
        int[] codes = new int[values.length];
        for (int row = 0; row < codes.length; row++) {
            codes[row] = (int) (values[row] - least);
        }
        return new DictionaryColumn(
                new LongColumn(LongStream.rangeClosed(least, most).toArray()), codes);
    }
}
