package io.mvwatch.engine.function;

import io.mvwatch.engine.column.Column;

/** The work of a bound function on one block. */
@FunctionalInterface
public interface Kernel {
    /** A column of {@code arguments.rows()} rows in the layout of the result type. */
    Column apply(Arguments arguments);
}
