/** What all checks share: the interface, its result, and one read of the system tables. */
@NullMarked
package io.mvwatch.checks.check;

import org.jspecify.annotations.NullMarked;
