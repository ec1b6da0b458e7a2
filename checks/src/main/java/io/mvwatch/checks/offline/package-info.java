/** Checks a schema and compares its targets with files, on the reference engine and without a server. */
@NullMarked
package io.mvwatch.checks.offline;

import org.jspecify.annotations.NullMarked;
