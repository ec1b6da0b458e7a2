/** The result of a check, in each format. */
@NullMarked
package io.mvwatch.migrations.report;

import org.jspecify.annotations.NullMarked;
