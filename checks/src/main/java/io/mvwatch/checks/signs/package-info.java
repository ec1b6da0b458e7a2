/** The cheap checks together: all that system tables tell of Kafka tables, refreshes, logs, parts and disks. */
@NullMarked
package io.mvwatch.checks.signs;

import org.jspecify.annotations.NullMarked;
