package io.mvwatch.engine.column;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Several columns side by side. */
public final class TupleColumn implements Column {
    private final List<Column> elements;
    private final int size;

    public TupleColumn(List<? extends Column> elements, int size) {
        this.elements = elements.stream().map(Column::flat).toList();
        this.size = size;
    }

    public List<Column> elements() {
        return elements;
    }

    public Column element(int index) {
        return elements.get(index);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public TupleColumn take(int[] rows) {
        return new TupleColumn(Columns.take(elements, rows), rows.length);
    }

    @Override
    public long hash(int row) {
        long hash = 0;
        for (int i = 0; i < elements.size(); i++) {
            hash = Hashing.combine(hash, elements.get(i).hash(row));
        }
        return hash;
    }

    @Override
    public boolean same(int row, Column other, int otherRow) {
        boolean same = true;
        for (int i = 0; same && i < elements.size(); i++) {
            same = elements.get(i).same(row, ((TupleColumn) other).element(i), otherRow);
        }
        return same;
    }

    @Override
    public List<@Nullable Object> value(int row) {
        List<@Nullable Object> values = new ArrayList<>(elements.size());
        for (Column element : elements) {
            values.add(element.value(row));
        }
        return values;
    }

    @Override
    public long byteSize() {
        return elements.stream().mapToLong(Column::byteSize).sum();
    }
}
