/** CAST, and the functions that turn a value of one type into another. */
@NullMarked
package io.mvwatch.engine.function.conversion;

import org.jspecify.annotations.NullMarked;
