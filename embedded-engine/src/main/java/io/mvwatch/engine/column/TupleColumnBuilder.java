package io.mvwatch.engine.column;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a {@link TupleColumn}: append to every {@link #element}, then {@link #endRow()}. */
public final class TupleColumnBuilder implements ColumnBuilder {
    private final List<ColumnBuilder> elements;
    private int size;

    public TupleColumnBuilder(List<ColumnBuilder> elements) {
        this.elements = elements;
    }

    public ColumnBuilder element(int index) {
        return elements.get(index);
    }

    /** Closes the open row. */
    public void endRow() {
        size++;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public TupleColumn build() {
        return new TupleColumn(elements.stream().map(ColumnBuilder::build).toList(), size);
    }

    @Override
    public void append(Column column, int row) {
        if (column instanceof TupleColumn tuples) {
            for (int i = 0; i < elements.size(); i++) {
                elements.get(i).append(tuples.element(i), row);
            }
            endRow();
        } else {
            appendValue(column.value(row));
        }
    }

    @Override
    public void appendDefault() {
        appendValue(null);
    }

    @Override
    public void appendValue(@Nullable Object value) {
        for (int i = 0; i < elements.size(); i++) {
            elements.get(i).appendValue(value == null ? null : ((List<?>) value).get(i));
        }
        endRow();
    }
}
