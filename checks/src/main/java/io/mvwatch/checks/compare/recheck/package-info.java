/** Reads a difference again after a wait, to tell a fault from an insert on its way. */
@NullMarked
package io.mvwatch.checks.compare.recheck;

import org.jspecify.annotations.NullMarked;
