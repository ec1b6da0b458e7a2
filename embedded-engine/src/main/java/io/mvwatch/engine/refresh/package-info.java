/** When refreshable views are due. */
@NullMarked
package io.mvwatch.engine.refresh;

import org.jspecify.annotations.NullMarked;
