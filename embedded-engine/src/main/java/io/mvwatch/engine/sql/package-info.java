/** ClickHouse SQL as an immutable tree, with its parser and printer. */
@NullMarked
package io.mvwatch.engine.sql;

import org.jspecify.annotations.NullMarked;
