package io.mvwatch.checks.compare.plan;

import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What ClickHouse stores in a table's columns when a view writes it: an output of that name, or the column's default. */
public final class WrittenValues {
    private WrittenValues() {}

    /** Over the input's outputs, and not yet cast. ClickHouse refuses defaults that depend on each other in a circle. */
    public static Expression of(TableInfo table, ColumnInfo column, ViewInput input) {
        if (input.analysis().output(column.name()).isPresent()) {
            return name(column.name());
        }
        Expression byDefault = column.expression();
        return byDefault == null
                ? expression("defaultValueOfTypeName(_1)", column.typeName())
                : overOutputs(table, byDefault, input);
    }

    /** The same in the column's own type. */
    public static Expression stored(TableInfo table, ColumnInfo column, ViewInput input) {
        DataType type = column.type();
        DataType written = input.types().get(column.name());
        Expression value = of(table, column, input);
        return type != null && written != null && written.plain().equals(type.plain())
                ? value
                : expression(
                        "CAST(_1, _2)",
                        value,
                        type == null ? column.typeName() : type.plain().toString());
    }

    /** An expression over the table's columns, such as its TTL, as one over the input's outputs. */
    public static Expression overOutputs(TableInfo table, Expression expression, ViewInput input) {
        Map<String, Expression> values = new HashMap<>();
        for (String name : Expressions.freeNames(expression)) {
            table.column(name).ifPresent(read -> values.put(name, stored(table, read, input)));
        }
        return Expressions.substitute(expression, values);
    }

    /** The rows that an input writes, with these of the table's columns. */
    static Query asRowsOf(TableInfo table, ViewInput input, Set<String> columns) {
        List<Expression> items = table.columns().stream()
                .filter(column -> columns.contains(column.name()))
                .map(column -> alias(stored(table, column, input), column.name()))
                .toList();
        return select("SELECT _1 FROM _2", items.isEmpty() ? List.of(TRUE) : items, input.query());
    }
}
