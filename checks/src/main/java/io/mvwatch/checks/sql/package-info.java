/** Builds queries as syntax trees, which are printed once for the server or handed to the reference engine as they are. */
@NullMarked
package io.mvwatch.checks.sql;

import org.jspecify.annotations.NullMarked;
