/** Writes a plan as SQL statements and as advice. It runs none of them. */
@NullMarked
package io.mvwatch.repair.script;

import org.jspecify.annotations.NullMarked;
