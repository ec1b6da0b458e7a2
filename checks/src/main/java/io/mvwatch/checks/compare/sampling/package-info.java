/** Cuts history into slices, remembers what is known of each, and picks those to compare. */
@NullMarked
package io.mvwatch.checks.compare.sampling;

import org.jspecify.annotations.NullMarked;
