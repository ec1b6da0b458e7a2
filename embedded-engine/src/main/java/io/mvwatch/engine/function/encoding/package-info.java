/** Functions that turn values into hashes, digits and other codes, and back. */
@NullMarked
package io.mvwatch.engine.function.encoding;

import org.jspecify.annotations.NullMarked;
