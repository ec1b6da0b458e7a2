/** Quantiles, exact and by ClickHouse's sketches, which give the same numbers for the same order of rows. */
@NullMarked
package io.mvwatch.engine.aggregate.quantile;

import org.jspecify.annotations.NullMarked;
