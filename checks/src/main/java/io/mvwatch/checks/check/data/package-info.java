/** Turns compared slices into findings, with the causes that there is evidence for, and says what they established. */
@NullMarked
package io.mvwatch.checks.check.data;

import org.jspecify.annotations.NullMarked;
