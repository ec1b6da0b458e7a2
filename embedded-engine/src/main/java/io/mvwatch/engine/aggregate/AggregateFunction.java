package io.mvwatch.engine.aggregate;

import io.mvwatch.engine.type.DataType;

/** An aggregate function bound to its parameters and to the types of its arguments. */
public interface AggregateFunction {
    DataType resultType();

    /** A new accumulator, in which no group has seen a row. */
    Accumulator accumulator();
}
