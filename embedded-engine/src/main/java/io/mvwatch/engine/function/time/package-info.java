/** Functions of dates, times and intervals. */
@NullMarked
package io.mvwatch.engine.function.time;

import org.jspecify.annotations.NullMarked;
