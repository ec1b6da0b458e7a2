package io.mvwatch.migrations.check;

import io.mvwatch.migrations.rows.SuppliedRows;
import java.time.Clock;
import java.util.List;

/**
 * What a check runs with.
 *
 * @param rows the user's own rows, which take the place of made-up ones in their tables
 * @param insertsPaused whether nothing is inserted while the migrations run
 * @param clock the time at which they run, unless they name one, and the server's time zone
 */
public record CheckOptions(List<SuppliedRows> rows, boolean insertsPaused, Clock clock) {}
