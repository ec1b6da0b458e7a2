package io.mvwatch.engine.column;

import io.mvwatch.engine.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * Numbers distinct keys 0, 1, 2 and so on, in the order in which they first appear. NULL equals
 * NULL. It is the hash table under GROUP BY, DISTINCT, IN, joins and merges.
 */
public final class KeyIndex {
    private final List<KeyCodec> codecs;
    private final int width;
    private int[] slots = new int[64];
    private long[] words;
    private int size;

    public KeyIndex(List<DataType> types) {
        codecs = types.stream().map(KeyCodec::of).toList();
        width = codecs.stream().mapToInt(KeyCodec::width).sum();
        words = new long[width * slots.length / 2];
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
        return (long) Integer.BYTES * slots.length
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
        for (int row = skipKnown(parts, ids, 0); row < rows; row = skipKnown(parts, ids, row + 1)) {
            ids[row] = lookUpRow(parts, row, adding);
        }
        return ids;
    }

    /** The loop for keys of one or two words. It stops at the first row whose key is new, and gives that row. */
    private int skipKnown(long[][] parts, int[] ids, int from) {
        if (width != 1 && width != 2) {
            return from;
        }
        long[] first = parts[0];
        long[] last = parts[width - 1];
        int[] table = slots;
        long[] known = words;
        int mask = table.length - 1;
        int step = width;
        for (int row = from; row < ids.length; row++) {
            long hash = Hashing.combine(0, first[row]);
            int slot = Hashing.slot(step == 1 ? hash : Hashing.combine(hash, last[row]), table.length);
            int id = table[slot];
            while (id != 0 && (known[(id - 1) * step] != first[row] || known[id * step - 1] != last[row])) {
                slot = (slot + 1) & mask;
                id = table[slot];
            }
            if (id == 0) {
                return row;
            }
            ids[row] = id - 1;
        }
        return ids.length;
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
        words = Arrays.copyOf(words, Rows.checkedLength(2L * words.length));
        slots = new int[Rows.checkedLength(2L * slots.length)];
        for (int id = 0; id < size; id++) {
            long hash = 0;
            for (int part = 0; part < width; part++) {
                hash = Hashing.combine(hash, words[id * width + part]);
            }
            Hashing.place(slots, hash, id);
        }
    }
}
