/** What pages and the API share: the agent behind them, and the reading of requests. */
@NullMarked
package io.mvwatch.web.request;

import org.jspecify.annotations.NullMarked;
