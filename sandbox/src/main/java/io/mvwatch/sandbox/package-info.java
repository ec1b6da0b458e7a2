/** A real, throw-away ClickHouse in a child process. */
@NullMarked
package io.mvwatch.sandbox;

import org.jspecify.annotations.NullMarked;
