package io.mvwatch.repair.plan;

import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.repair.rows.Source;

/**
 * The keys that one statement writes.
 *
 * @param sourceRows about how many it reads
 * @param targetEmpty whether the target had no row there when it was planned
 * @param manyPartitions whether it may write more partitions than ClickHouse allows one insert by default
 */
public record Step(Selection selection, Source source, long sourceRows, boolean targetEmpty, boolean manyPartitions) {}
