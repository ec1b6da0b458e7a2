/** A snapshot of a server's tables and views, and how they feed one another. */
@NullMarked
package io.mvwatch.checks.catalog;

import org.jspecify.annotations.NullMarked;
