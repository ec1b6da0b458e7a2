/** Turns a stream of audit reports into history, notifications and the current snapshot. */
@NullMarked
package io.mvwatch.alerting.watch;

import org.jspecify.annotations.NullMarked;
