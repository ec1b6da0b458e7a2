package io.mvwatch.engine.aggregate.distinct;

import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.hash.IntegerHashes;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;

/** The state of uniqExact: a set of keys of a fixed number of bytes, each held as one or more longs. */
final class ExactKeys implements GroupState {
    private final int width;
    private final int words;
    private final ToLongFunction<ExactKeys> result;
    private long[] table;
    private int size;
    private boolean hasZero;

    ExactKeys(int width, ToLongFunction<ExactKeys> result) {
        this.result = result;
        this.width = width;
        this.words = words(width);
        this.table = new long[4 * words];
    }

    static int words(int width) {
        return (width + Long.BYTES - 1) / Long.BYTES;
    }

    /** The only argument holds the words of all keys, one key after another. */
    @Override
    public void add(List<Column> arguments, int row) {
        insert(((LongColumn) arguments.get(0)).values(), row * words);
    }

    @Override
    public void merge(BinaryInput input) {
        long[] key = new long[words];
        int count = input.readCount();
        // The keys come in the order of a table, which would pile up in a smaller one.
        if (count > capacity() / 2) {
            rebuild(4L * Integer.highestOneBit(count));
        }
        for (int left = count; left > 0; left--) {
            for (int word = 0; word < words; word++) {
                key[word] = input.readUnsigned(Math.min(width, Long.BYTES));
            }
            insert(key, 0);
        }
    }

    @Override
    public void write(BinaryOutput output) {
        output.writeVariable(count());
        if (hasZero) {
            writeKey(new long[words], 0, output);
        }
        for (int start = 0; start < table.length; start += words) {
            if (!isZero(table, start)) {
                writeKey(table, start, output);
            }
        }
    }

    @Override
    public void finish(ColumnBuilder output) {
        output.appendLong(result.applyAsLong(this));
    }

    @Override
    public long byteSize() {
        return (long) Long.BYTES * table.length;
    }

    /** The keys, of a set whose keys are one long each. */
    long[] words() {
        return Arrays.copyOf(Arrays.stream(table).filter(key -> key != 0).toArray(), count());
    }

    int count() {
        return size + (hasZero ? 1 : 0);
    }

    private int capacity() {
        return table.length / words;
    }

    private void writeKey(long[] keys, int start, BinaryOutput output) {
        for (int word = 0; word < words; word++) {
            output.write(keys[start + word], Math.min(width, Long.BYTES));
        }
    }

    private boolean isZero(long[] keys, int start) {
        long bits = 0;
        for (int word = 0; word < words; word++) {
            bits |= keys[start + word];
        }
        return bits == 0;
    }

    private void insert(long[] keys, int start) {
        if (isZero(keys, start)) {
            hasZero = true;
            return;
        }
        long hash = 0;
        for (int word = 0; word < words; word++) {
            hash = IntegerHashes.mix64(hash ^ keys[start + word]);
        }
        int mask = table.length - 1;
        int slot = ((int) hash * words) & mask;
        for (; !isZero(table, slot); slot = (slot + words) & mask) {
            if (table[slot] == keys[start]
                    && (words == 1 || Arrays.equals(table, slot, slot + words, keys, start, start + words))) {
                return;
            }
        }
        System.arraycopy(keys, start, table, slot, words);
        if (++size > capacity() / 2) {
            rebuild(2L * capacity());
        }
    }

    private void rebuild(long capacity) {
        long[] old = table;
        table = new long[Rows.checkedLength(capacity * words)];
        size = 0;
        for (int start = 0; start < old.length; start += words) {
            if (!isZero(old, start)) {
                insert(old, start);
            }
        }
    }
}
