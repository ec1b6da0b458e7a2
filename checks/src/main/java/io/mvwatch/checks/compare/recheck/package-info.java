/** Takes the looks at a target's data: by which method, in what batches, and how a difference is confirmed. */
@NullMarked
package io.mvwatch.checks.compare.recheck;

import org.jspecify.annotations.NullMarked;
