/** Resolves the names, aliases and types of a query, and plans it. */
@NullMarked
package io.mvwatch.engine.analysis;

import org.jspecify.annotations.NullMarked;
