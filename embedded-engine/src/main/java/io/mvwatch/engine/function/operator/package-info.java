/** Arithmetic, comparison and logic. */
@NullMarked
package io.mvwatch.engine.function.operator;

import org.jspecify.annotations.NullMarked;
