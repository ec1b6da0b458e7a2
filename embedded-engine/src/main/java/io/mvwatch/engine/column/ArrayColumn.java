package io.mvwatch.engine.column;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Arrays laid end to end. A map's elements are a {@link TupleColumn} of keys and values. */
public final class ArrayColumn implements Column {
    private final Column elements;
    private final int[] offsets;

    /** {@code offsets} runs from 0 to the number of elements, with one entry more than there are rows. */
    public ArrayColumn(Column elements, int[] offsets) {
        this.elements = elements.flat();
        this.offsets = offsets;
    }

    public Column elements() {
        return elements;
    }

    public int[] offsets() {
        return offsets;
    }

    public int start(int row) {
        return offsets[row];
    }

    public int end(int row) {
        return offsets[row + 1];
    }

    public int length(int row) {
        return offsets[row + 1] - offsets[row];
    }

    /** For each element, the row that it belongs to. */
    public int[] ownerRows() {
        int[] owners = new int[offsets[size()]];
        for (int row = 0; row < size(); row++) {
            Arrays.fill(owners, start(row), end(row), row);
        }
        return owners;
    }

    @Override
    public int size() {
        return offsets.length - 1;
    }

    @Override
    public ArrayColumn take(int[] rows) {
        int[] ends = new int[rows.length + 1];
        long total = 0;
        for (int i = 0; i < rows.length; i++) {
            total += length(rows[i]);
            ends[i + 1] = (int) total;
        }
        int[] positions = new int[Rows.checkedLength(total)];
        for (int i = 0; i < rows.length; i++) {
            int shift = offsets[rows[i]] - ends[i];
            for (int position = ends[i]; position < ends[i + 1]; position++) {
                positions[position] = position + shift;
            }
        }
        return new ArrayColumn(elements.take(positions), ends);
    }

    @Override
    public long hash(int row) {
        long hash = length(row);
        for (int position = start(row); position < end(row); position++) {
            hash = Hashing.combine(hash, elements.hash(position));
        }
        return hash;
    }

    @Override
    public boolean same(int row, Column other, int otherRow) {
        ArrayColumn arrays = (ArrayColumn) other;
        boolean same = length(row) == arrays.length(otherRow);
        for (int i = 0; same && i < length(row); i++) {
            same = elements.same(start(row) + i, arrays.elements, arrays.start(otherRow) + i);
        }
        return same;
    }

    @Override
    public List<@Nullable Object> value(int row) {
        List<@Nullable Object> values = new ArrayList<>(length(row));
        for (int position = start(row); position < end(row); position++) {
            values.add(elements.value(position));
        }
        return values;
    }

    @Override
    public long byteSize() {
        return elements.byteSize() + (long) Integer.BYTES * offsets.length;
    }
}
