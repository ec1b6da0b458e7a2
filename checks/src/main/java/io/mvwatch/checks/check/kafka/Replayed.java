package io.mvwatch.checks.check.kafka;

import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.Evaluator;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.query.ServerTables;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TtlRule;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Decoded messages on the reference engine, beside the rows of the target that they should have left. */
final class Replayed {
    private static final long MOST_TARGET_ROWS = 5_000_000;

    private final Connection connection;
    private final Schema schema;
    private final ComparisonQuery sql;
    private final ViewInput input;
    private final Catalog queue;
    private final Environment environment;

    private record Bounds(String least, String most) {}

    private record Count(long rows) {}

    Replayed(Connection connection, Schema schema, ComparisonQuery sql, Messages messages) {
        this.connection = connection;
        this.schema = schema;
        this.sql = sql;
        input = sql.plan().inputs().get(0);
        queue = Catalog.EMPTY.replacing(input.source().name(), messages);
        environment =
                new Environment(schema.zone(), schema.now(), input.view().name().database());
    }

    /** Compares with the target's rows that meet a condition, which are read anew for each question. */
    Comparer comparer(Expression condition) {
        TableInfo target = sql.plan().target();
        long rows = connection
                .rows(
                        Sql.print(select("SELECT count() AS rows FROM _1 WHERE _2", target.name(), condition)),
                        Count.class)
                .get(0)
                .rows();
        if (rows > MOST_TARGET_ROWS) {
            throw new CannotCompare(
                    ReasonCode.LIMIT,
                    "the rows of the replayed messages cannot be told from " + Figures.count(rows, "other")
                            + " in its target",
                    "Store _partition and _offset in the target.");
        }
        Table stored = new ServerTables(
                        connection, schema, sql.plan(), Selection.EVERYTHING, ServerTables.RowsInParts.UNKNOWN)
                .table(target.name(), condition);
        return new Comparer(
                sql.forReplay(), Evaluator.replaying(selection -> queue.replacing(target.name(), stored), environment));
    }

    /** A condition on the target that keeps the range of each time or whole number in the keys. */
    Expression keyBounds() {
        List<Expression> conditions = new ArrayList<>();
        for (PlannedColumn key : sql.plan().comparison().keys()) {
            DataType type = key.type().plain();
            if (key.isNarrowed()
                    || !(type.isDate() || type.isDateTime() || (type.isNativeInteger() && type != Types.BOOL))) {
                continue;
            }
            UnaryOperator<Expression> number = value -> type.isInteger() ? value : expression("toInt64(_1)", value);
            Bounds bounds = ask(
                    select(
                            "SELECT mvw_least AS least, mvw_most AS most FROM _1",
                            select(
                                    "SELECT toString(min(_1)) AS mvw_least, toString(max(_1)) AS mvw_most FROM _2",
                                    number.apply(key.expected().get(0)),
                                    input.query())),
                    Bounds.class);
            conditions.add(expression(
                    "_1 >= _2 AND _1 <= _3",
                    number.apply(key.actual()),
                    Sql.expression(bounds.least()),
                    Sql.expression(bounds.most())));
        }
        return all(conditions);
    }

    /** Whether the target's TTL may have removed some of the rows. */
    boolean mayHaveExpired() {
        for (TtlRule rule : sql.plan().target().expiries()) {
            Map<String, Expression> defaults = new HashMap<>();
            for (ColumnInfo column : sql.plan().target().columns()) {
                if (column.expression() != null
                        && input.analysis().output(column.name()).isEmpty()) {
                    defaults.put(column.name(), column.expression());
                }
            }
            Expression expiry = Expressions.substitute(rule.expiry(), defaults);
            boolean repeatable = !new SourceExpression(expiry).isVolatile()
                    && Expressions.freeNames(expiry).stream()
                            .allMatch(name -> input.analysis()
                                    .output(name)
                                    .filter(output -> !output.value().isVolatile())
                                    .isPresent());
            if (!repeatable
                    || ask(
                                            select(
                                                    "SELECT mvw_rows AS rows FROM _1",
                                                    select(
                                                            "SELECT count() AS mvw_rows FROM _1 WHERE toDateTime(_2) <= now() + 3600",
                                                            input.query(),
                                                            expiry)),
                                            Count.class)
                                    .rows()
                            > 0) {
                return true;
            }
        }
        return false;
    }

    private <T> T ask(Query query, Class<T> type) {
        return Evaluator.replaying(selection -> queue, environment)
                .rows(query, Selection.EVERYTHING, type)
                .get(0);
    }
}
