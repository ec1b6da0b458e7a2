/** The functions that choose between their arguments. */
@NullMarked
package io.mvwatch.engine.function.conditional;

import org.jspecify.annotations.NullMarked;
