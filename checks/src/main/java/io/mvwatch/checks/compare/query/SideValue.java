package io.mvwatch.checks.compare.query;

import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.engine.sql.Expression;
import java.util.Map;

/** A value that each side gives for each of its rows. */
sealed interface SideValue {
    record OfColumn(PlannedColumn column) implements SideValue {}

    /** Whether the target has more than one row for this row's key; zero in the views' rows. */
    record Unmerged() implements SideValue {}

    /** A further output of some inputs' queries, as a Float64; zero elsewhere. */
    record Helper(Map<Integer, Expression> byInput) implements SideValue {}
}
