/** Where a target differs from its source, and which of those differences are accepted. */
@NullMarked
package io.mvwatch.alerting.difference;

import org.jspecify.annotations.NullMarked;
