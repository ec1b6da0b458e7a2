/** Flaws that show in the definitions of views and tables, without reading a row. */
@NullMarked
package io.mvwatch.checks.check.definition;

import org.jspecify.annotations.NullMarked;
