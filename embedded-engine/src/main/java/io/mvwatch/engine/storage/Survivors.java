package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.RowOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The rows that the Replacing and Collapsing engines keep of each key. */
final class Survivors {
    private final Block rows;
    private final int[] starts;
    private final TableSchema schema;
    private final List<String> arguments;
    private final IntStream.Builder kept = IntStream.builder();

    Survivors(Block rows, int[] starts, TableSchema schema) {
        this.rows = rows;
        this.starts = starts;
        this.schema = schema;
        this.arguments = schema.engineColumns();
    }

    /** The highest version, and of equal versions the last. */
    int[] newest(Occasion occasion) {
        RowOrder versions = arguments.isEmpty()
                ? (left, right) -> 0
                : RowOrder.of(schema.column(arguments.get(0)).type(), rows.column(arguments.get(0)));
        Column deleted = arguments.size() == 2 && occasion != Occasion.WRITE ? rows.column(arguments.get(1)) : null;
        for (int key = 0; key + 1 < starts.length; key++) {
            int best = starts[key];
            for (int row = best + 1; row < starts[key + 1]; row++) {
                best = versions.compare(row, best) >= 0 ? row : best;
            }
            if (deleted == null || deleted.getLong(best) == 0) {
                kept.add(best);
            }
        }
        return kept.build().toArray();
    }

    /** The first cancelling row, the last state row, both or neither, by which kind there is more of. */
    int[] uncancelled(Occasion occasion) {
        Column signs = rows.column(arguments.get(0));
        for (int key = 0; key + 1 < starts.length; key++) {
            long balance = 0;
            int firstCancel = -1;
            int lastState = -1;
            for (int row = starts[key]; row < starts[key + 1]; row++) {
                balance += signs.getLong(row);
                if (signs.getLong(row) > 0) {
                    lastState = row;
                } else if (firstCancel < 0) {
                    firstCancel = row;
                }
            }
            boolean cancelled = balance == 0 && lastState != starts[key + 1] - 1;
            if (!cancelled && balance <= 0 && occasion != Occasion.FINAL) {
                kept.add(firstCancel);
            }
            if (!cancelled && balance >= 0) {
                kept.add(lastState);
            }
        }
        return kept.build().toArray();
    }

    /** Each row cancels the latest one of its key and version that has the other sign. */
    int[] unpaired() {
        Column signs = rows.column(arguments.get(0));
        int[] open = new int[rows.rows()];
        int size = 0;
        for (int key = 0; key + 1 < starts.length; key++) {
            int settled = size;
            for (int row = starts[key]; row < starts[key + 1]; row++) {
                if (size > settled && signs.getLong(open[size - 1]) != signs.getLong(row)) {
                    size--;
                } else {
                    open[size++] = row;
                }
            }
        }
        return Arrays.copyOf(open, size);
    }
}
