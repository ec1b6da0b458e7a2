/** Aggregates that keep one value of a group: the least, the greatest, the first or the last. */
@NullMarked
package io.mvwatch.engine.aggregate.pick;

import org.jspecify.annotations.NullMarked;
