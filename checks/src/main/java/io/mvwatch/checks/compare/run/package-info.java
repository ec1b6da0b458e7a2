/** Runs the comparison of one plan: totals over all history, and chosen slices key by key. */
@NullMarked
package io.mvwatch.checks.compare.run;

import org.jspecify.annotations.NullMarked;
