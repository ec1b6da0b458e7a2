/** What tests need around a ClickHouse: a JUnit extension and a proxy that injects faults. */
@NullMarked
package io.mvwatch.sandbox.testing;

import org.jspecify.annotations.NullMarked;
