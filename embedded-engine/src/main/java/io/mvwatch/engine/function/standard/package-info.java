/** The list of all function families. */
@NullMarked
package io.mvwatch.engine.function.standard;

import org.jspecify.annotations.NullMarked;
