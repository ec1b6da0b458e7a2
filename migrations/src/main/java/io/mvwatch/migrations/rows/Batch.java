package io.mvwatch.migrations.rows;

import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.sql.TableName;

/** The rows of one insert. */
public record Batch(TableName table, PartialBlock rows) {}
