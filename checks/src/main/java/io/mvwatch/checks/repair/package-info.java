/** Writes the SQL that mends a target. It is printed, never run. */
@NullMarked
package io.mvwatch.checks.repair;

import org.jspecify.annotations.NullMarked;
