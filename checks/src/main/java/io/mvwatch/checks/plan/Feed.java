package io.mvwatch.checks.plan;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.shape.QueryShape;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.type.DataType;
import java.util.Map;

/**
 * One view's contribution to its target, in a form that can be computed again.
 *
 * @param source the stored table that the query reads: the view's source, or the table that keeps a Null source's rows
 * @param query the view's query, reading its source folded
 * @param types the type of each output that the engine knows a type for
 */
public record Feed(
        MaterializedView view, TableInfo source, Query query, QueryShape shape, Map<String, DataType> types) {}
