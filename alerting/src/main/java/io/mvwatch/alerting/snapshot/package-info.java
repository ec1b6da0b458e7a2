/** What the agent knows right now. Pages, metrics and reports read this, never ClickHouse. */
@NullMarked
package io.mvwatch.alerting.snapshot;

import org.jspecify.annotations.NullMarked;
