/** Tables in memory: their columns, parts and partitions, and how each table engine merges rows. */
@NullMarked
package io.mvwatch.engine.storage;

import org.jspecify.annotations.NullMarked;
