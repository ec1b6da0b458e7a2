/** Aggregate functions, their combinators and their states. */
@NullMarked
package io.mvwatch.engine.aggregate;

import org.jspecify.annotations.NullMarked;
