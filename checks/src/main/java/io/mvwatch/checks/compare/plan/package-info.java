/** Decides what is compared for a target: which rows feed it, by which keys, and how each column is folded. */
@NullMarked
package io.mvwatch.checks.compare.plan;

import org.jspecify.annotations.NullMarked;
