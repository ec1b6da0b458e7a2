/** Aggregates that collect values into arrays. */
@NullMarked
package io.mvwatch.engine.aggregate.collect;

import org.jspecify.annotations.NullMarked;
