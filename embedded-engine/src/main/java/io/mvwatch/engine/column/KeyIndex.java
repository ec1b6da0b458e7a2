package io.mvwatch.engine.column;

import io.mvwatch.engine.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct keys 0, 1, 2 and so on, in the order in which they first appear. NULL equals
 * NULL. It is the hash table under GROUP BY, DISTINCT, IN, joins and merges.
 */
public final class KeyIndex {
    /** A table of more slots than this does not stay in the processor's cache. */
    private static final int CACHED_SLOTS = 1 << 16;
    /** Up to this size a table grows fourfold, since placing all keys again costs more than the room. */
    private static final int QUICKLY_GROWN_SLOTS = 1 << 20;

    private static final int ROWS_AT_ONCE = 512;

    private final List<KeyCodec> codecs;
    private final int width;
    private int[] slots = new int[64];
    private long[] words;
    private int size;

    /** Stands in for {@link #slots} while many keys of one word lie close together. */
    private @Nullable DenseKeys dense;

    private boolean mayBeDense;
    /** What {@link #prefetch} read; keeping it stops the compiler from dropping the reads. */
    @SuppressWarnings("UnusedVariable")
    private long prefetched;

    public KeyIndex(List<DataType> types) {
        codecs = types.stream().map(KeyCodec::of).toList();
        width = codecs.stream().mapToInt(KeyCodec::width).sum();
        words = new long[width * slots.length / 2];
        mayBeDense = width == 1;
    }

    /** The number of each row's key; new keys get the next numbers. */
    public int[] add(List<Column> keys, int rows) {
        return lookUp(keys, rows, true);
    }

    /** The number of each row's key, or -1 for one that was never added. */
    public int[] find(List<Column> keys, int rows) {
        return lookUp(keys, rows, false);
    }

    /** How many distinct keys there are. */
    public int size() {
        return size;
    }

    /** The distinct keys, in the order of their numbers. */
    public List<Column> keys() {
        List<long[]> parts = new ArrayList<>();
        for (int part = 0; part < width; part++) {
            long[] values = new long[size];
            for (int id = 0; id < size; id++) {
                values[id] = words[id * width + part];
            }
            parts.add(values);
        }
        Iterator<long[]> rest = parts.iterator();
        return codecs.stream().map(codec -> codec.decode(rest, size)).toList();
    }

    public long byteSize() {
        return (dense == null ? (long) Integer.BYTES * slots.length : dense.byteSize())
                + (long) Long.BYTES * words.length
                + codecs.stream().mapToLong(KeyCodec::byteSize).sum();
    }

    private int[] lookUp(List<Column> keys, int rows, boolean adding) {
        List<long[]> encoded = new ArrayList<>();
        for (int i = 0; i < codecs.size(); i++) {
            codecs.get(i).encode(keys.get(i), adding, encoded);
        }
        long[][] parts = encoded.toArray(new long[0][]);
        int[] ids = new int[rows];
        if (adding && mayBeDense && size >= CACHED_SLOTS / 4) {
            chooseTable(parts[0]);
        }
        if (dense != null) {
            lookUpDense(dense, parts[0], ids, adding);
            return ids;
        }
        boolean inRuns = Runs.seemLong(parts, rows);
        for (int from = 0; from < rows; from += ROWS_AT_ONCE) {
            int to = Math.min(rows, from + ROWS_AT_ONCE);
            if (inRuns) {
                lookUpRuns(parts, ids, from, to, adding);
            } else if (width == 1 || width == 2) {
                lookUpNarrow(parts, ids, from, to, adding);
            } else {
                for (int row = from; row < to; row++) {
                    ids[row] = lookUpRow(parts, row, adding);
                }
            }
        }
        return ids;
    }

    /** Keys that have once been too far apart are hashed for good. */
    private void chooseTable(long[] coming) {
        if (dense != null && dense.hasSlotsFor(coming)) {
            return;
        }
        boolean wasDense = dense != null;
        dense = DenseKeys.of(words, size, coming);
        mayBeDense = dense != null;
        if (wasDense && !mayBeDense) {
            rebuild(4L * Integer.highestOneBit(size));
        }
    }

    private void lookUpDense(DenseKeys table, long[] keys, int[] ids, boolean adding) {
        if (adding) {
            if (words.length - size < ids.length) {
                words = Arrays.copyOf(words, Rows.grownLength(words.length, (long) size + ids.length));
            }
            size = table.add(keys, ids, words, size);
        } else {
            table.find(keys, ids);
        }
    }

    private void lookUpRuns(long[][] parts, int[] ids, int from, int to, boolean adding) {
        for (int start = from, end; start < to; start = end) {
            end = Runs.end(parts, start, to);
            Arrays.fill(ids, start, end, lookUpRow(parts, start, adding));
        }
    }

    /** The loop for keys of one or two words. Room is made first, so the table stays the same throughout. */
    private void lookUpNarrow(long[][] parts, int[] ids, int from, int to, boolean adding) {
        while (adding && size + to - from >= slots.length / 2) {
            grow();
        }
        long[] first = parts[0];
        long[] last = parts[width - 1];
        int[] table = slots;
        long[] known = words;
        int mask = table.length - 1;
        int step = width;
        for (int row = from; row < to; row++) {
            long hash = Hashing.combine(0, first[row]);
            ids[row] = Hashing.slot(step == 1 ? hash : Hashing.combine(hash, last[row]), table.length);
        }
        if (table.length > CACHED_SLOTS) {
            prefetch(ids, from, to);
        }
        int count = size;
        for (int row = from; row < to; row++) {
            int slot = ids[row];
            int id = table[slot];
            while (id != 0 && (known[(id - 1) * step] != first[row] || known[id * step - 1] != last[row])) {
                slot = (slot + 1) & mask;
                id = table[slot];
            }
            if (id == 0 && adding) {
                id = ++count;
                table[slot] = id;
                known[(id - 1) * step] = first[row];
                known[id * step - 1] = last[row];
            }
            ids[row] = id - 1;
        }
        size = count;
    }

    /** Reads these slots and their keys. No read waits for another, so the processor fetches many from memory at once. */
    private void prefetch(int[] wanted, int from, int to) {
        int[] table = slots;
        long[] known = words;
        long sum = 0;
        for (int index = from; index < to; index++) {
            sum += table[wanted[index]];
        }
        for (int index = from; index < to; index++) {
            sum += known[table[wanted[index]] * width];
        }
        prefetched = sum;
    }

    private int lookUpRow(long[][] parts, int row, boolean adding) {
        long hash = 0;
        for (long[] part : parts) {
            hash = Hashing.combine(hash, part[row]);
        }
        int slot = Hashing.slot(hash, slots.length);
        while (slots[slot] != 0 && !matches(slots[slot] - 1, parts, row)) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slots[slot] == 0 && adding ? insert(slot, parts, row) : slots[slot] - 1;
    }

    private boolean matches(int id, long[][] parts, int row) {
        for (int part = 0; part < parts.length; part++) {
            if (words[id * width + part] != parts[part][row]) {
                return false;
            }
        }
        return true;
    }

    private int insert(int slot, long[][] parts, int row) {
        for (int part = 0; part < width; part++) {
            words[size * width + part] = parts[part][row];
        }
        slots[slot] = ++size;
        if (size == slots.length / 2) {
            grow();
        }
        return size - 1;
    }

    private void grow() {
        long factor = slots.length >= CACHED_SLOTS && slots.length < QUICKLY_GROWN_SLOTS ? 4 : 2;
        rebuild(factor * slots.length);
    }

    private void rebuild(long slotCount) {
        words = Arrays.copyOf(words, Rows.checkedLength(width * slotCount / 2));
        slots = new int[Rows.checkedLength(slotCount)];
        long[] hashes = new long[Math.min(size, ROWS_AT_ONCE)];
        for (int from = 0; from < size; from += ROWS_AT_ONCE) {
            int count = Math.min(ROWS_AT_ONCE, size - from);
            long sum = 0;
            for (int index = 0; index < count; index++) {
                long hash = 0;
                for (int part = 0; part < width; part++) {
                    hash = Hashing.combine(hash, words[(from + index) * width + part]);
                }
                hashes[index] = hash;
                sum += slots[Hashing.slot(hash, slots.length)];
            }
            prefetched = sum;
            for (int index = 0; index < count; index++) {
                Hashing.place(slots, hashes[index], from + index);
            }
        }
    }
}
