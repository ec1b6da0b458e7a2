/** The reference implementation of ClickHouse's materialized views; {@link io.mvwatch.engine.Engine} is the way in. */
@NullMarked
package io.mvwatch.engine;

import org.jspecify.annotations.NullMarked;
