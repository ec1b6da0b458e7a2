package io.mvwatch.checks.compare.plan;

import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;

/** Finds the type of an expression in a table's key, so that one such as {@code toDate(ts)} can slice history. */
final class KeyTypes {
    private KeyTypes() {}

    /** Nothing, where the reference engine cannot tell. */
    static DataType of(Expression key, Collection<PlannedColumn> columns) {
        QueryRunner runner = new QueryRunner(Catalog.EMPTY, new Environment(ZoneOffset.UTC, Instant.EPOCH, ""), 0);
        try {
            return runner.compile(
                            key,
                            columns.stream()
                                    .map(column -> new Field(column.name(), column.type()))
                                    .toList())
                    .type()
                    .plain();
        } catch (EngineException unknown) {
            return Types.NOTHING;
        }
    }
}
