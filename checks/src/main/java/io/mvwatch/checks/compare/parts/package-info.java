/** Where a table's rows lie in time, and what its parts and mutations tell of its past. */
@NullMarked
package io.mvwatch.checks.compare.parts;

import org.jspecify.annotations.NullMarked;
