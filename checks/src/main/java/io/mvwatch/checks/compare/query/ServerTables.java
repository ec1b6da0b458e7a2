package io.mvwatch.checks.compare.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.format.NativeReader;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A server's tables as the reference engine reads them: only the columns and rows needed, as a columnar stream. */
public record ServerTables(Connection connection, Schema schema, AuditPlan plan, Selection selection)
        implements Catalog {
    @Override
    public Table table(TableName name) {
        return table(name, condition(name));
    }

    /** The rows of a table that meet a condition. */
    public Table table(TableName name, String condition) {
        TableInfo table = schema.table(name)
                .orElseThrow(() -> new UnsupportedException("reading " + name + ", which the catalog does not list"));
        if (table.kind() == TableKind.QUEUE || table.columns().isEmpty()) {
            throw new UnsupportedException("reading the " + table.engineName() + " table " + name);
        }
        for (ColumnInfo column : table.columns()) {
            if (column.type() == null && reads(table, column)) {
                throw new UnsupportedException("the type " + column.typeName() + " of column " + column.name());
            }
        }
        List<Field> fields = table.columns().stream()
                .filter(column -> column.type() != null && column.kind() != ColumnDeclaration.Kind.EPHEMERAL)
                .map(column -> new Field(column.name(), requireNonNull(column.type())))
                .toList();
        return new Table() {
            @Override
            public List<Field> columns() {
                return fields;
            }

            @Override
            public boolean inAsterisk(String column) {
                return table.column(column).filter(ColumnInfo::inAsterisk).isPresent();
            }

            @Override
            public BlockStream read(List<String> columns, boolean isFinal) {
                String items = columns.isEmpty()
                        ? "1 AS mvw_row"
                        : columns.stream().map(Quoting::identifier).collect(joining(", "));
                return stream(
                        "SELECT " + items + " FROM " + name.sql() + (isFinal ? " FINAL" : "") + " WHERE " + condition,
                        fields);
            }
        };
    }

    private boolean reads(TableInfo table, ColumnInfo column) {
        return plan.inputs().stream()
                .filter(input -> input.source().name().equals(table.name()))
                .flatMap(input -> Stream.ofNullable(input.query()))
                .flatMap(query -> Queries.selects(query).stream())
                .flatMap(select -> Queries.expressions(select).stream())
                .flatMap(expression -> Expressions.find(expression, Identifier.class).stream())
                .anyMatch(name -> name.parts().contains(column.name()));
    }

    /** Rows that a selection cannot need are left on the server, unless the table is also looked up in. */
    private String condition(TableName table) {
        List<Optional<String>> conditions = new ArrayList<>();
        if (table.equals(plan.target().name())) {
            conditions.add(selection.condition(plan, key -> Optional.of(key.actual())));
        }
        for (int index = 0; index < plan.inputs().size(); index++) {
            int input = index;
            Query query = plan.inputs().get(input).query();
            long mentions = query == null
                    ? 0
                    : Queries.tables(query).stream()
                            .filter(each -> each.name().equals(table))
                            .count();
            if (mentions > 0) {
                boolean isSource = mentions == 1
                        && plan.inputs().get(input).source().name().equals(table);
                conditions.add(
                        isSource
                                ? selection.condition(plan, key -> key.onSource(plan.inputs(), input))
                                : Optional.empty());
            }
        }
        return conditions.isEmpty() || conditions.contains(Optional.<String>empty())
                ? "1"
                : conditions.stream()
                        .map(condition -> "(" + condition.orElseThrow() + ")")
                        .distinct()
                        .collect(joining(" OR "));
    }

    /** The server strips time zones from the types that it sends, so blocks take those of the catalog. */
    private BlockStream stream(String sql, List<Field> fields) {
        Map<String, Field> declared = fields.stream().collect(toMap(Field::name, field -> field));
        return new NativeReader(connection.stream(sql))
                .map(block -> new Block(
                        block.fields().stream()
                                .map(field -> declared.getOrDefault(field.name(), field))
                                .toList(),
                        block.columns(),
                        block.rows()));
    }
}
