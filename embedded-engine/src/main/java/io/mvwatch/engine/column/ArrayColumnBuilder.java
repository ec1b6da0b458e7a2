package io.mvwatch.engine.column;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds an {@link ArrayColumn}: append to {@link #elements()}, then {@link #endRow()}. */
public final class ArrayColumnBuilder implements ColumnBuilder {
    private final ColumnBuilder elements;
    private int[] offsets = new int[16];
    private int size;

    public ArrayColumnBuilder(ColumnBuilder elements) {
        this.elements = elements;
    }

    public ColumnBuilder elements() {
        return elements;
    }

    /** Closes the open row. */
    public void endRow() {
        if (size + 1 == offsets.length) {
            offsets = Arrays.copyOf(offsets, Rows.grownLength(offsets.length, size + 2L));
        }
        offsets[++size] = elements.size();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public ArrayColumn build() {
        return new ArrayColumn(elements.build(), Arrays.copyOf(offsets, size + 1));
    }

    @Override
    public void append(Column column, int row) {
        if (column instanceof ArrayColumn arrays) {
            for (int position = arrays.start(row); position < arrays.end(row); position++) {
                elements.append(arrays.elements(), position);
            }
            endRow();
        } else {
            appendValue(column.value(row));
        }
    }

    @Override
    public void appendDefault() {
        endRow();
    }

    @Override
    public void appendValue(@Nullable Object value) {
        if (value != null) {
            ((List<?>) value).forEach(elements::appendValue);
        }
        endRow();
    }
}
