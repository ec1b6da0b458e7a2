/** Runs queries and expressions over streams of blocks. */
@NullMarked
package io.mvwatch.engine.query;

import org.jspecify.annotations.NullMarked;
