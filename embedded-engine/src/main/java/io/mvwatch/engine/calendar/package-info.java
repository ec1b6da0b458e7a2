/** Days, time zones and their arithmetic, as ClickHouse does them. */
@NullMarked
package io.mvwatch.engine.calendar;

import org.jspecify.annotations.NullMarked;
