package io.mvwatch.engine.format;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ObjectColumn;
import io.mvwatch.engine.column.TypedValue;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A Variant in the Native format: for each row the number of its alternative, and then a column for each alternative. */
final class NativeVariant implements NativeColumn {
    private static final int NULL = 255;

    private final List<DataType> alternatives;
    private final List<NativeColumn> decoders;

    NativeVariant(List<DataType> alternatives) {
        this.alternatives = alternatives;
        this.decoders = alternatives.stream().map(NativeColumn::of).toList();
    }

    @Override
    public void readPrefix(BinaryInput input) {
        if (input.readUnsigned(Long.BYTES) != 0) {
            throw new UnsupportedException("the compact form of a Variant in the Native format");
        }
        decoders.forEach(decoder -> decoder.readPrefix(input));
    }

    @Override
    public Column read(BinaryInput input, int rows) {
        return read(input, rows, (alternative, value) -> new TypedValue(alternatives.get(alternative), value));
    }

    /** {@code wrap} makes a row of the number of its alternative and its value there. */
    Column read(BinaryInput input, int rows, BiFunction<Integer, @Nullable Object, TypedValue> wrap) {
        Bytes numbers = input.readBytes(rows);
        int[] counts = new int[alternatives.size()];
        for (int row = 0; row < rows; row++) {
            if (numbers.at(row) < counts.length) {
                counts[numbers.at(row)]++;
            } else if (numbers.at(row) != NULL) {
                throw new ExecutionException("The Native stream is damaged in a Variant column");
            }
        }
        List<Column> columns = IntStream.range(0, counts.length)
                .mapToObj(index -> decoders.get(index).read(input, counts[index]))
                .toList();
        int[] next = new int[counts.length];
        Object[] values = new Object[rows];
        for (int row = 0; row < rows; row++) {
            int index = numbers.at(row);
            values[row] = index == NULL
                    ? TypedValue.NULL
                    : wrap.apply(index, columns.get(index).value(next[index]++));
        }
        return new ObjectColumn(values);
    }
}
