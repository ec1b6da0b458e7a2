/** What the checks that read only system tables share: one look at a server, and what it found. */
@NullMarked
package io.mvwatch.checks.round;

import org.jspecify.annotations.NullMarked;
