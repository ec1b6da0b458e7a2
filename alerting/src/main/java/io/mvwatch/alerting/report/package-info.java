/** Reports on all servers at one time, with what changed since the last, and the archive that keeps them. */
@NullMarked
package io.mvwatch.alerting.report;

import org.jspecify.annotations.NullMarked;
