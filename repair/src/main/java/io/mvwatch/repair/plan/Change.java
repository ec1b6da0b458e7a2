package io.mvwatch.repair.plan;

import io.mvwatch.checks.compare.query.Range;
import java.util.List;

/**
 * Where a repair changes one table.
 *
 * @param touched all such ranges
 * @param replaced those among them in which rows may go
 * @param keys about how many rows it adds
 */
record Change(List<Range> touched, List<Range> replaced, long keys) {
    static final Change NONE = new Change(List.of(), List.of(), 0);

    Change plus(Change other) {
        return new Change(
                Ranges.plus(touched, other.touched), Ranges.plus(replaced, other.replaced), keys + other.keys);
    }
}
