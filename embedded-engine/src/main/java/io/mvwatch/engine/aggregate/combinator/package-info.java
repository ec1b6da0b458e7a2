/** The suffixes that make one aggregate out of another, and the handling of NULL around all of them. */
@NullMarked
package io.mvwatch.engine.aggregate.combinator;

import org.jspecify.annotations.NullMarked;
