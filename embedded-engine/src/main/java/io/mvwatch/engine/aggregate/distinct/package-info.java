/** Aggregates that count distinct values, exactly or by ClickHouse's estimates. */
@NullMarked
package io.mvwatch.engine.aggregate.distinct;

import org.jspecify.annotations.NullMarked;
