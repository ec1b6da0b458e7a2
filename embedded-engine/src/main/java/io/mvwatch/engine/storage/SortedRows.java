package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.RowOrder;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.sql.OrderItem;
import java.util.ArrayList;
import java.util.List;

/** Rows in the order of their table's sorting key; rows of one key keep the order in which they came. */
final class SortedRows {
    private final Block unsorted;
    private final RowOrder order;
    private final int[] positions;

    private SortedRows(Block unsorted, RowOrder order) {
        this.unsorted = unsorted;
        this.order = order;
        this.positions = order.sort(0, unsorted.rows());
    }

    static SortedRows of(Block rows, Computations computations) {
        List<RowOrder> orders = new ArrayList<>();
        for (OrderItem item : computations.schema().sortingKey()) {
            RowOrder ascending = RowOrder.of(
                    computations.compile(item.expression()).type(), computations.evaluate(item.expression(), rows));
            orders.add(item.descending() ? ascending.reversed() : ascending);
        }
        return new SortedRows(rows, RowOrder.chain(orders));
    }

    Block block() {
        return unsorted.take(positions);
    }

    /** Where in {@link #block()} each key begins, and then the number of rows. */
    int[] keyStarts() {
        boolean[] starts = new boolean[positions.length + 1];
        for (int row = 0; row < starts.length; row++) {
            starts[row] = row == 0 || row == positions.length || order.compare(positions[row - 1], positions[row]) != 0;
        }
        return Rows.where(starts, true);
    }
}
