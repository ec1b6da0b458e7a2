/** The JSON API, which {@code openapi.yaml} describes. */
@NullMarked
package io.mvwatch.web.api;

import org.jspecify.annotations.NullMarked;
