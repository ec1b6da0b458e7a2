package io.mvwatch.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A window; {@code OVER w} has only a base. */
public record Window(
        @Nullable String base,
        List<Expression> partitionBy,
        List<OrderItem> orderBy,
        @Nullable Frame frame) {

    /** {@code WINDOW name AS (window)}. */
    public record Named(String name, Window window) {}

    /** {@code ROWS BETWEEN start AND end}. */
    public record Frame(Unit unit, Bound start, Bound end) {}

    /** What a frame counts. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** One end of a frame; without an offset PRECEDING and FOLLOWING are unbounded. */
    public record Bound(Direction direction, @Nullable Expression offset) {}

    /** Where a bound lies. */
    public enum Direction {
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING
    }
}
