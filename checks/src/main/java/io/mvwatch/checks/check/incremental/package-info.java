/** Turns compared slices into findings, with their likely causes, and says how far a view was verified. */
@NullMarked
package io.mvwatch.checks.check.incremental;

import org.jspecify.annotations.NullMarked;
