/** What the checks that read only system tables share: one look at a server, and what it found. */
@NullMarked
package io.mvwatch.checks.check;

import org.jspecify.annotations.NullMarked;
