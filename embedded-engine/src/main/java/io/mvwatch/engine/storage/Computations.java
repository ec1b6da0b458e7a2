package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.query.CompiledExpression;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.Types;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Computes a table's defaults and other expressions over its rows, for the length of one statement. */
public final class Computations {
    private final TableSchema schema;
    private final QueryRunner runner;
    private final Map<Expression, CompiledExpression> compiled = new HashMap<>();

    public Computations(TableSchema schema, QueryRunner runner) {
        this.schema = schema;
        this.runner = runner;
    }

    public TableSchema schema() {
        return schema;
    }

    public QueryRunner runner() {
        return runner;
    }

    public CompiledExpression compile(Expression expression) {
        return compiled.computeIfAbsent(expression, key -> runner.compile(key, schema.fields()));
    }

    /** The value of an expression for each row; columns that the rows lack take their defaults. */
    public Column evaluate(Expression expression, Block rows) {
        CompiledExpression ready = compile(expression);
        return ready.evaluate(complete(rows, ready.inputs()));
    }

    /** The value of an expression, converted to a type as by CAST. */
    public Column evaluate(Expression expression, Block rows, DataType type) {
        return runner.cast(compile(expression).type(), type).apply(evaluate(expression, rows));
    }

    /** The rows with the wanted columns added, where they lack them. */
    public Block complete(Block rows, Collection<String> wanted) {
        return complete(PartialBlock.of(rows), wanted);
    }

    /** The rows with the wanted columns added, and the cells that were left out of them filled. */
    public Block complete(PartialBlock partial, Collection<String> wanted) {
        Map<String, boolean[]> omitted = new HashMap<>(partial.omitted());
        Block rows = partial.block();
        for (String name : wanted) {
            rows = fill(rows, name, omitted);
        }
        return rows;
    }

    /** The rows with a column's default in the marked cells. */
    public Block reset(Block rows, String name, boolean[] cells) {
        TableColumn column = schema.column(name);
        int[] positions = Rows.where(cells, true);
        Column fresh = defaults(column, rows.take(positions));
        return rows.with(column.field(), overwrite(column.type(), rows.column(name), positions, fresh));
    }

    /** A column with new values at some positions. */
    public static Column overwrite(DataType type, Column column, int[] positions, Column values) {
        int[] sources = Rows.range(0, column.size());
        for (int i = 0; i < positions.length; i++) {
            sources[positions[i]] = column.size() + i;
        }
        return Columns.concat(type, List.of(column, values)).take(sources);
    }

    private Block fill(Block given, String name, Map<String, boolean[]> omitted) {
        boolean[] cells = omitted.remove(name);
        if (cells == null && given.indexOf(name) >= 0) {
            return given;
        }
        TableColumn column = schema.column(name);
        Block rows = given;
        if (column.expression() != null) {
            for (String input : compile(column.expression()).inputs()) {
                rows = fill(rows, input, omitted);
            }
        }
        return cells == null ? rows.with(column.field(), defaults(column, rows)) : reset(rows, name, cells);
    }

    private Column defaults(TableColumn column, Block rows) {
        if (column.expression() != null) {
            return evaluate(column.expression(), rows, column.type());
        }
        // A missing member of a Nested is as long as the others.
        for (Field field : column.nest().isPresent() ? rows.fields() : List.<Field>of()) {
            if (!field.name().equals(column.name())
                    && TableColumn.of(field).nest().equals(column.nest())) {
                ArrayColumn sibling = (ArrayColumn) rows.column(field.name()).flat();
                return new ArrayColumn(
                        Columns.defaults(
                                Types.elementOf(column.type()),
                                sibling.elements().size()),
                        sibling.offsets());
            }
        }
        return Columns.defaults(column.type(), rows.rows());
    }
}
