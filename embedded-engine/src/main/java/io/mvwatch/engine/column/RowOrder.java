package io.mvwatch.engine.column;

import io.mvwatch.engine.type.DataType;
import java.util.List;

/** Compares a row of one column with a row of another, or of the same. */
@FunctionalInterface
public interface RowOrder {
    int compare(int leftRow, int rightRow);

    /** Ascending order within one column, with NaN and then NULL last. */
    static RowOrder of(DataType type, Column column) {
        Column flat = column.flat();
        return of(type, flat, flat, 1);
    }

    /**
     * Ascending order between two columns of one type.
     *
     * @param nullSide 1 if NaN and NULL are greater than every value, -1 if they are less
     */
    static RowOrder of(DataType type, Column left, Column right, int nullSide) {
        return RowOrders.between(type, left.flat(), right.flat(), nullSide);
    }

    /** The first order, with ties left to the second, and so on. */
    static RowOrder chain(List<RowOrder> orders) {
        RowOrder[] steps = orders.toArray(new RowOrder[0]);
        return steps.length == 1
                ? steps[0]
                : (left, right) -> {
                    int result = 0;
                    for (int i = 0; result == 0 && i < steps.length; i++) {
                        result = steps[i].compare(left, right);
                    }
                    return result;
                };
    }

    default RowOrder reversed() {
        return (first, second) -> -Integer.signum(compare(first, second));
    }

    /** The positions from {@code from} up to {@code to} in this order; ties keep theirs. */
    default int[] sort(int from, int to) {
        int[] rows = Rows.range(from, to);
        RowOrders.mergeSort(this, rows.clone(), rows, 0, rows.length);
        return rows;
    }
}
