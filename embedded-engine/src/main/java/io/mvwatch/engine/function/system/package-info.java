/** Functions that steer a query or describe its session. */
@NullMarked
package io.mvwatch.engine.function.system;

import org.jspecify.annotations.NullMarked;
