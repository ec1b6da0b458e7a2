package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.sql.TtlRule;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import java.time.LocalDate;
import java.util.List;

/** Applies the TTL of a table and of its columns, at the time of the statement. */
public record Expiry(Computations computations) {
    public Block apply(Block given) {
        TableSchema schema = computations.schema();
        if (schema.ttlExpressions().isEmpty()) {
            return given;
        }
        Block rows = computations.complete(given, schema.storedNames()).select(schema.storedNames());
        for (TtlRule rule : schema.clause().ttl()) {
            if (rule.action() instanceof TtlRule.Delete) {
                rows = rows.take(Rows.where(expired(rule, rows), false));
            }
        }
        for (TtlRule rule : schema.clause().ttl()) {
            if (rule.action() instanceof TtlRule.GroupBy rollup) {
                boolean[] expired = expired(rule, rows);
                Block rest = rows.take(Rows.where(expired, false));
                rows = SortedRows.of(
                                Block.concat(rows.fields(), List.of(rollUp(rows.filter(expired), rollup), rest)),
                                computations)
                        .block();
            }
        }
        for (TableColumn column : schema.columns()) {
            if (column.ttl() != null) {
                rows = computations.reset(rows, column.name(), expired(column.ttl(), rows));
            }
        }
        return rows;
    }

    private Block rollUp(Block rows, TtlRule.GroupBy rollup) {
        List<Expression> items = rows.fields().stream()
                .map(field -> rollup.assignments().stream()
                        .filter(assignment -> assignment.name().equals(field.name()))
                        .map(Setting::value)
                        .findFirst()
                        .orElse(Expression.Call.of("any", Expression.Identifier.of(field.name()))))
                .toList();
        Select select = Select.of(items, Relation.Table.of(TableName.unqualified("expired"))).toBuilder()
                .groupBy(Select.GroupBy.of(rollup.keys()))
                .build();
        QueryRunner runner = computations.runner().with(name -> Table.of(rows.fields(), List.of(rows)));
        return runner.convert(runner.run(select).toBlock(), rows.fields());
    }

    private boolean[] expired(TtlRule rule, Block rows) {
        boolean[] expired = expired(rule.expiry(), rows);
        if (rule.where() != null) {
            boolean[] matching = Columns.truth(computations.evaluate(rule.where(), rows));
            for (int row = 0; row < expired.length; row++) {
                expired[row] &= matching[row];
            }
        }
        return expired;
    }

    /** A time of zero means never. */
    private boolean[] expired(Expression expiry, Block rows) {
        DataType type = computations.compile(expiry).type().plain();
        if (!type.isDate() && !type.isDateTime()) {
            throw new ExecutionException("A TTL must be a date or a time, not " + type);
        }
        Environment environment = computations.runner().environment();
        long now = type.isDate()
                ? LocalDate.ofInstant(environment.now(), environment.zone()).toEpochDay()
                : environment.now().getEpochSecond();
        long ticks = type instanceof DateTime64Type precise ? precise.ticksPerSecond() : 1;
        Column times = computations.evaluate(expiry, rows);
        boolean[] expired = new boolean[rows.rows()];
        for (int row = 0; row < expired.length; row++) {
            long time = times.getLong(row) / ticks;
            expired[row] = time != 0 && time <= now;
        }
        return expired;
    }
}
