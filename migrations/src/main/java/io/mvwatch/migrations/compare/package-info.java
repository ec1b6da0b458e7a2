/** Compares what a table holds with the contents that would be right. */
@NullMarked
package io.mvwatch.migrations.compare;

import org.jspecify.annotations.NullMarked;
