package io.mvwatch.engine.function.array;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.type.DataType;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Builds arrays out of the elements of another column, by their positions. */
final class Picks {
    /** The position that stands for the element type's default value. */
    static final int DEFAULT = -1;

    /** Adds the positions of one row's result. */
    interface Picker {
        void pick(int row, Picks picks);
    }

    private int[] positions = new int[16];
    private int count;
    private boolean hasDefaults;

    private Picks() {}

    static ArrayColumn collect(DataType element, Column elements, int rows, Picker picker) {
        Picks picks = new Picks();
        int[] offsets = new int[rows + 1];
        for (int row = 0; row < rows; row++) {
            picker.pick(row, picks);
            offsets[row + 1] = picks.count;
        }
        int[] chosen = Arrays.copyOf(picks.positions, picks.count);
        return new ArrayColumn(
                picks.hasDefaults
                        ? Columns.takeOrDefault(element, elements, chosen)
                        : elements.take(chosen).flat(),
                offsets);
    }

    /** One element for each row. */
    static Column one(DataType result, ArrayColumn arrays, Column elements, IntUnaryOperator position) {
        int[] positions = new int[arrays.size()];
        Arrays.setAll(positions, position);
        return Columns.takeOrDefault(result, elements, positions);
    }

    void add(int position) {
        if (count == positions.length) {
            positions = Arrays.copyOf(positions, Rows.grownLength(count, count + 1L));
        }
        positions[count++] = position;
        hasDefaults |= position == DEFAULT;
    }

    void addRange(int from, int to) {
        for (int position = from; position < to; position++) {
            add(position);
        }
    }
}
