/** What each statement does. */
@NullMarked
package io.mvwatch.engine.statement;

import org.jspecify.annotations.NullMarked;
