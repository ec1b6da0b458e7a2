/** The SQLite file that holds everything the agent remembers. */
@NullMarked
package io.mvwatch.alerting.store;

import org.jspecify.annotations.NullMarked;
