/** Mathematics, rounding, bits and random numbers. */
@NullMarked
package io.mvwatch.engine.function.math;

import org.jspecify.annotations.NullMarked;
