package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.any;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.ReadAhead;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A server's tables as the reference engine reads them: only the columns and rows needed, as a columnar stream. */
public record ServerTables(Connection connection, Schema schema, AuditPlan plan, Selection selection, RowsInParts parts)
        implements Catalog {
    private static final Field BLOCK_NUMBER = new Field("_block_number", Types.UINT64);

    /** How many rows a table's parts show at least for a selection. */
    @FunctionalInterface
    public interface RowsInParts {
        RowsInParts UNKNOWN = (table, selection) -> 0;

        long atLeast(TableName table, Selection selection);
    }

    @Override
    public Table table(TableName name) {
        return table(name, condition(name));
    }

    /** The rows of a table that meet a condition. */
    public Table table(TableName name, Expression condition) {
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
        List<Field> fields = Stream.concat(
                        table.columns().stream()
                                .filter(column ->
                                        column.type() != null && column.kind() != ColumnDeclaration.Kind.EPHEMERAL)
                                .map(column -> new Field(column.name(), requireNonNull(column.type()))),
                        Stream.of(BLOCK_NUMBER))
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
                Relation rows = Relation.Table.of(name).withFinal(isFinal);
                Select query = select(
                        "SELECT _1 FROM _2 WHERE _3",
                        columns.isEmpty()
                                ? List.of(expression("1 AS mvw_row"))
                                : columns.stream().map(SqlTemplate::name).toList(),
                        rows,
                        condition);
                boolean hasStates = fields.stream()
                        .anyMatch(field ->
                                columns.contains(field.name()) && field.type().layout() == Layout.STATE);
                return new ReadAhead(
                        new CheckedStream(connection, query, fields, parts.atLeast(name, selection), hasStates));
            }
        };
    }

    private boolean reads(TableInfo table, ColumnInfo column) {
        return plan.inputs().stream()
                .filter(input -> input.source().name().equals(table.name()))
                .flatMap(input -> Queries.selects(input.query()).stream())
                .flatMap(select -> Queries.expressions(select).stream())
                .flatMap(expression -> Expressions.find(expression, Identifier.class).stream())
                .anyMatch(name -> name.parts().contains(column.name()));
    }

    /** Rows that a selection cannot need are left on the server, unless the table is also looked up in. */
    private Expression condition(TableName table) {
        List<Optional<Expression>> conditions = new ArrayList<>();
        if (table.equals(plan.target().name())) {
            conditions.add(Optional.of(selection.onTarget(plan)));
        }
        for (int index = 0; index < plan.inputs().size(); index++) {
            ViewInput input = plan.inputs().get(index);
            long mentions = Queries.tables(input.query()).stream()
                    .filter(each -> each.name().equals(table))
                    .count();
            if (mentions > 0) {
                conditions.add(
                        mentions == 1 && input.source().name().equals(table)
                                ? selection.onSource(plan, index)
                                : Optional.empty());
            }
        }
        return conditions.isEmpty() || conditions.contains(Optional.<Expression>empty())
                ? TRUE
                : any(conditions.stream().map(Optional::orElseThrow).toList());
    }
}
