package io.mvwatch.engine.query;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.KeyIndex;
import io.mvwatch.engine.column.Keys;
import io.mvwatch.engine.term.Term;
import java.util.Arrays;
import java.util.List;

/** The right side of a join, with its rows listed by key. */
final class JoinTable {
    private final Block rows;
    private final KeyIndex keys;
    private final int[] starts;
    private final int[] rowsByKey;

    /** {@code block} has the columns to keep, then one for each key. */
    JoinTable(Block block, List<Term> keyTerms) {
        int kept = block.columns().size() - keyTerms.size();
        rows = Executor.firstColumns(block, kept);
        keys = new KeyIndex(
                keyTerms.stream().map(term -> term.type().unwrapped()).toList());
        Keys present = Keys.withoutNulls(Executor.columnsFrom(block, kept), block.rows());
        int[] ids = keys.add(present.columns(), present.rows().length);
        starts = new int[keys.size() + 1];
        for (int id : ids) {
            starts[id + 1]++;
        }
        for (int id = 0; id < keys.size(); id++) {
            starts[id + 1] += starts[id];
        }
        int[] free = starts.clone();
        rowsByKey = new int[ids.length];
        for (int i = 0; i < ids.length; i++) {
            rowsByKey[free[ids[i]]++] = present.rows()[i];
        }
    }

    Block rows() {
        return rows;
    }

    /** The number of each row's key, or -1 if no row here has it. */
    int[] find(List<Column> keyColumns, int size) {
        Keys present = Keys.withoutNulls(keyColumns, size);
        int[] found = keys.find(present.columns(), present.rows().length);
        int[] ids = new int[size];
        Arrays.fill(ids, -1);
        for (int i = 0; i < found.length; i++) {
            ids[present.rows()[i]] = found[i];
        }
        return ids;
    }

    int count(int key) {
        return key < 0 ? 0 : starts[key + 1] - starts[key];
    }

    int row(int key, int position) {
        return rowsByKey[starts[key] + position];
    }

    long byteSize() {
        return rows.byteSize() + keys.byteSize() + (long) Integer.BYTES * (starts.length + rowsByKey.length);
    }
}
