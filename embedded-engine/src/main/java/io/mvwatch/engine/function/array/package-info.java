/** Functions of arrays, maps and tuples. */
@NullMarked
package io.mvwatch.engine.function.array;

import org.jspecify.annotations.NullMarked;
