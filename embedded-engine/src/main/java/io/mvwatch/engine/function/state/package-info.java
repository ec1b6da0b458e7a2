/** Scalar functions that run an aggregate function. */
@NullMarked
package io.mvwatch.engine.function.state;

import org.jspecify.annotations.NullMarked;
