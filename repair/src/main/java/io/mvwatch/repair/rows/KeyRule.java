package io.mvwatch.repair.rows;

import io.mvwatch.engine.sql.Expression;
import java.util.List;

/**
 * What to do with one key, as expressions over its rows on both {@link Sides}.
 *
 * @param folds aggregates over the key's rows, each with its alias
 * @param windows figures of neighbouring keys, each with its alias
 * @param lacks whether the target lacks rows of the key
 * @param addable whether adding {@code missing} then gives what those rows would have given
 * @param fingerprint figures that merges keep, and that an insert changes
 * @param missing an array of the rows to add
 * @param replacement an array of the rows that the key should have, with the stored values that cannot be computed again
 */
record KeyRule(
        List<Expression> folds,
        List<Expression> windows,
        Expression lacks,
        Expression addable,
        List<Expression> fingerprint,
        Expression missing,
        Expression replacement) {}
