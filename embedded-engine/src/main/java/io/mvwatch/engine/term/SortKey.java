package io.mvwatch.engine.term;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.RowOrder;

/** One key of an order. NULL and NaN come last in either direction unless {@code nullsFirst}. */
public record SortKey(Term term, boolean descending, boolean nullsFirst) {
    /** The order that this key gives to a column of its values. */
    public RowOrder order(Column column) {
        Column flat = column.flat();
        RowOrder ascending = RowOrder.of(term.type(), flat, flat, descending == nullsFirst ? 1 : -1);
        return descending ? ascending.reversed() : ascending;
    }
}
