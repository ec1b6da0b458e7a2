/** Functions that read values out of JSON text. */
@NullMarked
package io.mvwatch.engine.function.json;

import org.jspecify.annotations.NullMarked;
