/** One value to and from the forms in which ClickHouse prints and reads it. */
@NullMarked
package io.mvwatch.engine.text;

import org.jspecify.annotations.NullMarked;
