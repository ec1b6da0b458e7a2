/** The only door to a ClickHouse server: read-only queries under limits, and typed failures. */
@NullMarked
package io.mvwatch.checks.clickhouse;

import org.jspecify.annotations.NullMarked;
