/** The only door to a ClickHouse server: read-only queries under limits, and typed failures. */
@NullMarked
package io.mvwatch.checks.connection;

import org.jspecify.annotations.NullMarked;
