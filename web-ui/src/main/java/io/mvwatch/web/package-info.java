/** The HTTP server of the dashboard, the API and the metrics. */
@NullMarked
package io.mvwatch.web;

import org.jspecify.annotations.NullMarked;
