package io.mvwatch.engine.column;

import java.util.Arrays;

/** Numbers distinct byte strings, and keeps one copy of each. */
final class StringIndex {
    private int[] slots = new int[64];
    private int[] offsets = new int[slots.length / 2 + 1];
    private byte[] bytes = new byte[256];
    private int size;

    /** The number of each row's string; -1 for a new one unless {@code adding}. */
    long[] encode(Column column, boolean adding) {
        long[] ids = new long[column.size()];
        if (column instanceof ConstantColumn constant) {
            Arrays.fill(ids, lookUp((StringColumn) constant.single(), 0, adding));
        } else if (column instanceof DictionaryColumn coded
                && coded.dictionary().size() <= ids.length) {
            long[] entries = encode(coded.dictionary(), adding);
            int[] codes = coded.codes();
            for (int row = 0; row < ids.length; row++) {
                ids[row] = entries[codes[row]];
            }
        } else {
            StringColumn strings = (StringColumn) column.flat();
            for (int row = 0; row < ids.length; row++) {
                ids[row] = lookUp(strings, row, adding);
            }
        }
        return ids;
    }

    StringColumn decode(long[] ids) {
        int[] rows = new int[ids.length];
        Arrays.setAll(rows, row -> (int) ids[row]);
        return new StringColumn(bytes, offsets).take(rows);
    }

    long byteSize() {
        return bytes.length + (long) Integer.BYTES * (slots.length + offsets.length);
    }

    private int lookUp(StringColumn strings, int row, boolean adding) {
        int slot = Hashing.slot(strings.hash(row), slots.length);
        for (int id = slots[slot]; id != 0; id = slots[slot]) {
            if (Arrays.equals(
                    bytes, offsets[id - 1], offsets[id], strings.bytes(), strings.start(row), strings.end(row))) {
                return id - 1;
            }
            slot = (slot + 1) & (slots.length - 1);
        }
        return adding ? insert(slot, strings.getBytes(row)) : -1;
    }

    private int insert(int slot, Bytes value) {
        int start = offsets[size];
        if (value.length() > bytes.length - start) {
            bytes = Arrays.copyOf(bytes, Rows.grownLength(bytes.length, (long) start + value.length()));
        }
        System.arraycopy(value.array(), value.from(), bytes, start, value.length());
        slots[slot] = ++size;
        offsets[size] = start + value.length();
        if (size == slots.length / 2) {
            offsets = Arrays.copyOf(offsets, slots.length + 1);
            slots = new int[Rows.checkedLength(2L * slots.length)];
            for (int id = 0; id < size; id++) {
                Hashing.place(slots, Hashing.bytes(bytes, offsets[id], offsets[id + 1]), id);
            }
        }
        return size - 1;
    }
}
