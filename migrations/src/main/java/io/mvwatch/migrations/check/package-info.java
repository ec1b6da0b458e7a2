/** Turns the runs before and after the new migrations into findings. */
@NullMarked
package io.mvwatch.migrations.check;

import org.jspecify.annotations.NullMarked;
