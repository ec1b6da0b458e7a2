/** Runs and undoes repairs. Nothing else in mvwatch can write to ClickHouse. */
@NullMarked
package io.mvwatch.repair.run;

import org.jspecify.annotations.NullMarked;
