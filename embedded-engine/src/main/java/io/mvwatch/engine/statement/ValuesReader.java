package io.mvwatch.engine.statement;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.column.PartialBlockBuilder;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.query.CompiledExpression;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.text.ScalarParser;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueReader;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads VALUES as ClickHouse does: each cell as text of its column's type, and failing that as an expression that is cast. */
final class ValuesReader {
    private static final Block ONE_ROW = new Block(List.of(), List.of(), 1);

    private final QueryRunner runner;
    private final List<Field> columns;
    private final List<ValueReader> readers;

    ValuesReader(QueryRunner runner, List<Field> columns) {
        this.runner = runner;
        this.columns = columns;
        this.readers = columns.stream()
                .map(column -> reader(column.type(), runner.environment().zone()))
                .toList();
    }

    private static ValueReader reader(DataType type, ZoneId zone) {
        return type instanceof AggregateFunctionType
                ? text -> {
                    throw ScalarParser.refusal(text, type);
                }
                : ValueReader.of(type, TextForm.QUOTED, zone);
    }

    PartialBlock read(Statement.Values values) {
        PartialBlockBuilder rows = new PartialBlockBuilder(columns);
        for (List<Statement.Cell> row : values.rows()) {
            if (row.size() != columns.size()) {
                throw new ExecutionException("Row " + (rows.rows() + 1) + " of VALUES has " + row.size()
                        + " values, and the INSERT takes " + columns.size());
            }
            for (int column = 0; column < row.size(); column++) {
                if (!row.get(column).text().equalsIgnoreCase("DEFAULT")) {
                    rows.set(column, value(row.get(column), column));
                }
            }
            rows.endRow();
        }
        return rows.build();
    }

    private @Nullable Object value(Statement.Cell cell, int column) {
        try {
            return readers.get(column).value(Bytes.of(cell.text()));
        } catch (ExecutionException notPlainText) {
            CompiledExpression expression = runner.compile(cell.expression(), List.of());
            DataType type = columns.get(column).type();
            if (type.unwrapped().isString()
                    && (expression.type() instanceof TupleType || expression.type() instanceof MapType)) {
                throw new UnsupportedException("a Tuple or Map in VALUES for a String column");
            }
            Column value = expression.evaluate(ONE_ROW);
            return value.isNull(0)
                    ? null
                    : runner.cast(expression.type().unwrapped(), type)
                            .apply(value.withoutNulls())
                            .value(0);
        }
    }
}
