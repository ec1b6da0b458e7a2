/** The steps by which a query's rows are produced. */
@NullMarked
package io.mvwatch.engine.plan;

import org.jspecify.annotations.NullMarked;
