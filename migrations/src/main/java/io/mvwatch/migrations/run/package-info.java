/** Runs statements and inserts on one reference engine. */
@NullMarked
package io.mvwatch.migrations.run;

import org.jspecify.annotations.NullMarked;
