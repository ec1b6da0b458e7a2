package io.mvwatch.engine.query;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.column.RowOrder;
import io.mvwatch.engine.term.SortKey;
import io.mvwatch.engine.term.WindowDefinition;
import java.math.BigInteger;
import java.util.List;

/** For each row of a sorted window, its partition, its peers and its frame. Ends are exclusive. */
final class Frames {
    private final WindowDefinition window;
    private final Column firstKey;
    private final Runs partitions;
    private final Runs peers;

    /** The bounds of the run of equal rows that each row lies in. */
    static final class Runs {
        private final int[] starts;
        private final int[] ends;

        Runs(int size, RowOrder order) {
            starts = new int[size];
            ends = new int[size];
            for (int row = 1; row < size; row++) {
                starts[row] = order.compare(row - 1, row) == 0 ? starts[row - 1] : row;
            }
            for (int row = size - 1; row >= 0; row--) {
                ends[row] = row + 1 < size && starts[row + 1] == starts[row] ? ends[row + 1] : row + 1;
            }
        }

        int start(int row) {
            return starts[row];
        }

        int end(int row) {
            return ends[row];
        }
    }

    Frames(WindowDefinition window, int size, RowOrder byPartition, RowOrder byKeys, Column firstKey) {
        this.window = window;
        this.firstKey = firstKey;
        this.partitions = new Runs(size, byPartition);
        this.peers = new Runs(size, RowOrder.chain(List.of(byPartition, byKeys)));
    }

    int size() {
        return peers.starts.length;
    }

    Runs partitions() {
        return partitions;
    }

    Runs peers() {
        return peers;
    }

    int start(int row) {
        return window.start() == WindowDefinition.UNBOUNDED_PRECEDING
                ? partitions.start(row)
                : bound(row, window.start(), 0);
    }

    int end(int row) {
        return window.end() == WindowDefinition.UNBOUNDED_FOLLOWING ? partitions.end(row) : bound(row, window.end(), 1);
    }

    /** The first row at that distance from the current one or, with {@code past} 1, beyond it. */
    private int bound(int row, long distance, int past) {
        int low = partitions.start(row);
        int high = partitions.end(row);
        if (window.countsRows()) {
            return (int) Math.max(low, Math.min(high, row + distance + past));
        }
        if (distance == 0) {
            return past == 0 ? peers.start(row) : peers.end(row);
        }
        SortKey key = window.orderBy().get(0);
        BigInteger current = Numbers.wide(key.term().type(), firstKey, row);
        while (low < high) {
            int middle = (low + high) >>> 1;
            BigInteger difference =
                    Numbers.wide(key.term().type(), firstKey, middle).subtract(current);
            if ((key.descending() ? difference.negate() : difference).compareTo(BigInteger.valueOf(distance + past))
                    < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
