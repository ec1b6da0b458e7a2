/** Decides from final findings what a repair does to which ranges of which tables, or why there can be none. It only reads. */
@NullMarked
package io.mvwatch.repair.plan;

import org.jspecify.annotations.NullMarked;
