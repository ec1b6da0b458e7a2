/** Immutable columns over primitive arrays, and blocks of them. */
@NullMarked
package io.mvwatch.engine.column;

import org.jspecify.annotations.NullMarked;
