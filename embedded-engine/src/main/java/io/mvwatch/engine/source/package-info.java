/** Where a query's rows come from. */
@NullMarked
package io.mvwatch.engine.source;

import org.jspecify.annotations.NullMarked;
