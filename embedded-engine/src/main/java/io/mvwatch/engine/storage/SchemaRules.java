package io.mvwatch.engine.storage;

import io.mvwatch.engine.aggregate.Aggregates;
import io.mvwatch.engine.aggregate.StateColumns;
import io.mvwatch.engine.analysis.QuerySettings;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.query.CompiledExpression;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.SimpleAggregateFunctionType;
import io.mvwatch.engine.type.Types;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Refuses the definitions that ClickHouse refuses, and declines those that the engine would get wrong. */
record SchemaRules(TableSchema schema, QueryRunner runner) {
    private static final Pattern UNSUPPORTED_SETTINGS = Pattern.compile(
            "(min|max)_(rows|bytes)_to_keep|allow_summing_columns_in_partition_or_order_key|allow_tuple_element_aggregation");

    void check() {
        checkEngineArguments();
        checkColumns();
        checkKeys();
        schema.checks().forEach(check -> runner.compile(check.condition(), schema.fields()));
        schema.ttlExpressions().forEach(expression -> runner.compile(expression, schema.fields()));
        // The settings of a queue or of another system are about bytes that the engine never sees.
        if (schema.engine() != TableEngine.KAFKA && schema.engine() != TableEngine.EXTERNAL) {
            schema.clause().settings().stream()
                    .filter(setting ->
                            !setting.name().equals(JoinRows.TAKE_LAST_ROW) && QuerySettings.changesResults(setting))
                    .forEach(QuerySettings::check);
        }
        for (Setting setting : schema.clause().settings()) {
            if (UNSUPPORTED_SETTINGS.matcher(setting.name()).matches() && SettingValues.number(setting) != 0) {
                throw new UnsupportedException("the table setting " + setting.name());
            }
        }
    }

    private void checkColumns() {
        require(
                schema.columns().stream().anyMatch(TableColumn::inAsterisk),
                "A table needs a column that is stored and can be inserted");
        Set<String> names = new HashSet<>();
        for (TableColumn column : schema.columns()) {
            require(names.add(column.name()), "There are two columns named " + column.name());
            require(
                    !column.type().toString().matches(".*\\(Nothing\\).*"),
                    "A table cannot hold the type " + column.type() + " of " + column.name());
            if (column.expression() != null) {
                runner.compile(column.expression(), schema.fields());
                requireNoCycle(column, new HashSet<>(), column.name());
            }
            if (column.type() instanceof SimpleAggregateFunctionType simple) {
                require(
                        StateColumns.SIMPLE_FUNCTIONS.contains(simple.function()),
                        "SimpleAggregateFunction does not take " + simple.function());
                DataType result = Aggregates.bind(simple.function(), simple.parameters(), List.of(simple.plain()))
                        .resultType();
                require(
                        result.plain().equals(simple.plain()),
                        simple.function() + " gives " + result + ", which is not the type of " + column.name());
            }
        }
    }

    private void requireNoCycle(TableColumn column, Set<String> seen, String origin) {
        for (String input :
                schema.columnsIn(Stream.ofNullable(column.expression()).toList())) {
            require(!input.equals(origin), "The default depends on itself for the column " + origin);
            if (seen.add(input)) {
                requireNoCycle(schema.column(input), seen, origin);
            }
        }
    }

    private void checkKeys() {
        EngineClause clause = schema.clause();
        List<Expression> keys = Stream.concat(clause.sortingKey().stream(), clause.partitionKey().stream())
                .toList();
        require(
                schema.engine().isMergeTree()
                        || schema.engine() == TableEngine.EXTERNAL
                        || (keys.isEmpty() && schema.ttlExpressions().isEmpty()),
                "Keys and TTL are not for the engine " + clause.name());
        for (Expression key : keys) {
            CompiledExpression compiled = runner.compile(key, schema.fields(TableColumn::isStored));
            require(
                    !Types.hasObjects(compiled.type()),
                    "A key cannot be of the type " + compiled.type() + ": " + Sql.print(key));
            require(compiled.deterministic(), "A key cannot depend on the clock or on chance: " + Sql.print(key));
            require(
                    !compiled.type().isNullable() || schema.setting("allow_nullable_key") != 0,
                    "Without allow_nullable_key a key cannot be Nullable: " + Sql.print(key));
        }
        if (clause.primaryKey() != null) {
            require(
                    Collections.indexOfSubList(clause.sortingKey(), Expressions.tupleElements(clause.primaryKey()))
                            == 0,
                    "The primary key must be a prefix of the sorting key");
        }
    }

    private void checkEngineArguments() {
        int count = schema.clause().baseArguments().size();
        boolean fits = switch (schema.engine()) {
            case MERGE_TREE, AGGREGATING, MEMORY, LOG, NULL -> count == 0;
            case SUMMING -> count <= 1;
            case REPLACING -> count <= 2;
            case COLLAPSING -> count == 1;
            case VERSIONED_COLLAPSING -> count == 2;
            case DISTRIBUTED -> count >= 3 && count <= 5;
            case BUFFER -> count >= 9 && count <= 12;
            case MERGE -> count == 2;
            case JOIN -> count >= 3;
            case DICTIONARY -> count == 1;
            case KAFKA, EXTERNAL -> true;
        };
        require(
                fits,
                "The number of arguments is wrong for the engine "
                        + schema.clause().name());
        if (schema.engine() == TableEngine.JOIN) {
            new JoinRows(schema).keys().forEach(schema::column);
        }
        List<String> names = schema.engineColumns();
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            if (schema.engine() == TableEngine.SUMMING) {
                require(
                        schema.columns().stream()
                                .anyMatch(column ->
                                        column.nest().orElse(column.name()).equals(name)
                                                || column.name().equals(name)),
                        "There is no column to sum named " + name);
                require(!schema.keyColumns().contains(name), "A column of a key cannot be summed: " + name);
            } else if (i == (schema.engine() == TableEngine.REPLACING ? 0 : 1)) {
                DataType type = schema.column(name).type();
                require(
                        !type.isNullable()
                                && (type.unwrapped().isInteger()
                                        || type.unwrapped().isDate()
                                        || type.unwrapped().isDateTime()),
                        "A version must be an integer, a date or a time: " + name);
            } else {
                DataType type = schema.column(name).type();
                require(
                        schema.engine() == TableEngine.REPLACING
                                ? type == Types.UINT8 || type == Types.BOOL
                                : type == Types.INT8,
                        "The engine does not take the type " + type + " of " + name);
            }
        }
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ExecutionException(otherwise);
        }
    }
}
