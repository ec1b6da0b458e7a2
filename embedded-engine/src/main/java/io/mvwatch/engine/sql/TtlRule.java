package io.mvwatch.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rule of a table's TTL: at the time {@code expiry}, the action applies to the row. */
public record TtlRule(
        Expression expiry, Action action, @Nullable Expression where) {

    /** What happens to an expired row. */
    public sealed interface Action {}

    /** The row is removed. */
    public record Delete() implements Action {}

    /** Rows are rolled up by a prefix of the key. */
    public record GroupBy(List<Expression> keys, List<Setting> assignments) implements Action {}

    /** TO DISK, TO VOLUME or RECOMPRESS, as SQL: the data stays as it is. */
    public record Relocate(String sql) implements Action {}
}
