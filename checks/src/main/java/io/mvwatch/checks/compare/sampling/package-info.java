/** Cuts a target's history into slices, knows which can be compared, and picks those to compare next. */
@NullMarked
package io.mvwatch.checks.compare.sampling;

import org.jspecify.annotations.NullMarked;
