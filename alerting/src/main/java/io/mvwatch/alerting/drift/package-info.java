/** How the definitions of sources, views and targets change over time. */
@NullMarked
package io.mvwatch.alerting.drift;

import org.jspecify.annotations.NullMarked;
