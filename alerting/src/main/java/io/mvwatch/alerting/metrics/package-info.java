/** The Prometheus exposition. */
@NullMarked
package io.mvwatch.alerting.metrics;

import org.jspecify.annotations.NullMarked;
