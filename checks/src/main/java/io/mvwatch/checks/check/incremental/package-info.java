/** Checks the rows of the views that inserts trigger. */
@NullMarked
package io.mvwatch.checks.check.incremental;

import org.jspecify.annotations.NullMarked;
