/** Builds the queries that give the rows which a target lacks, or should hold in place of its own. */
@NullMarked
package io.mvwatch.repair.rows;

import org.jspecify.annotations.NullMarked;
