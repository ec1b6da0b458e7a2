/** Aggregates that add numbers up: counts, sums, averages and moments. */
@NullMarked
package io.mvwatch.engine.aggregate.sum;

import org.jspecify.annotations.NullMarked;
