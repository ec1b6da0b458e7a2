package io.mvwatch.checks.compare.query;

import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.engine.sql.Expression;
import java.util.Map;

/** A value that each side gives for each of its rows. */
sealed interface SideValue {
    record OfColumn(PlannedColumn column) implements SideValue {}

    /** Whether the target has more than one row for this row's key; zero in the feeds. */
    record Unmerged() implements SideValue {}

    /** A further output of some feeds' queries, as a Float64; zero elsewhere. */
    record Aid(Map<Integer, Expression> byFeed) implements SideValue {}
}
