/** Flaws that show in the definitions of views and tables, without reading a row. */
@NullMarked
package io.mvwatch.checks.definition;

import org.jspecify.annotations.NullMarked;
