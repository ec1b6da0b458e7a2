/** Measures the reference engine beside a real ClickHouse. */
@NullMarked
package io.mvwatch.benchmarks;

import org.jspecify.annotations.NullMarked;
