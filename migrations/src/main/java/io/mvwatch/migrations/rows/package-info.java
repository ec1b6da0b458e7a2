/** Makes up rows that pass the views' filters and parse as the views expect. */
@NullMarked
package io.mvwatch.migrations.rows;

import org.jspecify.annotations.NullMarked;
