/** Typed expressions, and their evaluation over columns. */
@NullMarked
package io.mvwatch.engine.term;

import org.jspecify.annotations.NullMarked;
