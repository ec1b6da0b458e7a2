/** The errors that the engine raises; nothing else leaves it. */
@NullMarked
package io.mvwatch.engine.error;

import org.jspecify.annotations.NullMarked;
