/** What a view's query means: each output and filter, traced back to the columns of the view's source. */
@NullMarked
package io.mvwatch.checks.analysis;

import org.jspecify.annotations.NullMarked;
