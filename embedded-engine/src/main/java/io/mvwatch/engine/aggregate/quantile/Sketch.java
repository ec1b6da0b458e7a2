package io.mvwatch.engine.aggregate.quantile;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;

/** What a quantile function keeps of one group's values. */
interface Sketch {
    /** {@code extra} is the second argument, of a function that has one. */
    void add(double value, long extra);

    void merge(BinaryInput input);

    void write(BinaryOutput output);

    /** The value at each level; NaN if there are no values. */
    double[] quantiles(double[] levels);

    long byteSize();
}
