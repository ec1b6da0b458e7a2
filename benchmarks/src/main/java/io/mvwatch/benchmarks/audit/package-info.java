/** What audits cost, each beside ClickHouse on the same work. */
@NullMarked
package io.mvwatch.benchmarks.audit;

import org.jspecify.annotations.NullMarked;
