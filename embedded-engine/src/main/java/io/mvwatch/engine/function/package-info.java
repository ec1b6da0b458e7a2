/** How a scalar function is declared, bound to its arguments and run. */
@NullMarked
package io.mvwatch.engine.function;

import org.jspecify.annotations.NullMarked;
