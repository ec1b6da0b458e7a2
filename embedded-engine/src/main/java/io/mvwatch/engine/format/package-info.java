/** Reads and writes rows in ClickHouse's formats. */
@NullMarked
package io.mvwatch.engine.format;

import org.jspecify.annotations.NullMarked;
