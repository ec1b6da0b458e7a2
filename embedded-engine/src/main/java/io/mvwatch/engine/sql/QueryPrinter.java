package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Relation.JoinKind;
import io.mvwatch.engine.sql.Select.Grouping;
import java.util.ArrayList;
import java.util.List;

/** Prints a query on one line. */
final class QueryPrinter {
    private static final Expression ALL = Expression.Identifier.of("ALL");

    private QueryPrinter() {}

    static String print(Query query) {
        if (!(query instanceof Query.SetOperation operation)) {
            return select((Select) query);
        }
        List<String> operands = new ArrayList<>();
        for (Query operand : operation.operands()) {
            boolean bare = !(operand instanceof Query.SetOperation inner)
                    || (operands.isEmpty()
                            && inner.operator() != operation.operator()
                            && (isIntersection(inner) || !isIntersection(operation)));
            operands.add(bare ? print(operand) : "(" + print(operand) + ")");
        }
        return String.join(" " + words(operation.operator()) + " ", operands);
    }

    private static boolean isIntersection(Query.SetOperation operation) {
        return operation.operator().name().startsWith("INTERSECT");
    }

    private static String select(Select select) {
        boolean recursive =
                select.with().stream().anyMatch(with -> with instanceof Select.WithQuery named && named.recursive());
        return new Clauses()
                .addAll(recursive ? "WITH RECURSIVE" : "WITH", select.with(), QueryPrinter::with)
                .add(select.distinct() ? "SELECT DISTINCT" : "SELECT")
                .add(ExpressionPrinter.list(select.items()))
                .add("FROM", select.from(), QueryPrinter::relation)
                .add("PREWHERE", select.prewhere())
                .add("WHERE", select.where())
                .add("", select.groupBy(), QueryPrinter::groupBy)
                .add("HAVING", select.having())
                .addAll("WINDOW", select.windows(), QueryPrinter::namedWindow)
                .add("QUALIFY", select.qualify())
                .addAll("ORDER BY", select.orderBy(), QueryPrinter::orderItem)
                .add("", select.interpolate(), QueryPrinter::interpolate)
                .add("", select.limitBy(), QueryPrinter::limit)
                .add("", select.limit(), QueryPrinter::limit)
                .addAssignments("SETTINGS", select.settings())
                .toString();
    }

    private static String with(Select.With with) {
        if (!(with instanceof Select.WithQuery named)) {
            return ExpressionPrinter.print(((Select.WithExpression) with).expression());
        }
        return new Clauses()
                .add(Quoting.identifier(named.name()))
                .addIf(
                        !named.columns().isEmpty(),
                        "(" + ExpressionPrinter.join(named.columns(), Quoting::identifier) + ")")
                .add(named.materialized() ? "AS MATERIALIZED" : "AS")
                .add("(" + print(named.query()) + ")")
                .toString();
    }

    static String relation(Relation relation) {
        Clauses out = new Clauses();
        if (relation instanceof Relation.Table table) {
            out.add(table.name().sql())
                    .add("AS", table.alias(), Quoting::identifier)
                    .addIf(table.isFinal(), "FINAL");
            if (table.sample() != null) {
                out.add("SAMPLE", table.sample().ratio())
                        .add("OFFSET", table.sample().offset());
            }
        } else if (relation instanceof Relation.TableFunction function) {
            out.add(ExpressionPrinter.function(function.call()))
                    .add("AS", function.alias(), Quoting::identifier)
                    .addIf(function.isFinal(), "FINAL");
        } else if (relation instanceof Relation.Derived derived) {
            out.add("(" + print(derived.query()) + ")").add("AS", derived.alias(), Quoting::identifier);
        } else if (relation instanceof Relation.ArrayJoin join) {
            out.add(relation(join.input()))
                    .addIf(join.left(), "LEFT")
                    .addAll("ARRAY JOIN", join.arrays(), ExpressionPrinter::print);
        } else {
            return join((Relation.Join) relation);
        }
        return out.toString();
    }

    private static String join(Relation.Join join) {
        if (join.kind() == JoinKind.COMMA) {
            return relation(join.left()) + ", " + relation(join.right());
        }
        boolean unconditional = join.kind() == JoinKind.CROSS || join.kind() == JoinKind.PASTE;
        return new Clauses()
                .add(relation(join.left()))
                .addIf(join.global(), "GLOBAL")
                .addIf(
                        join.strictness() != Relation.Strictness.UNSPECIFIED,
                        join.strictness().name())
                .add(join.kind() + " JOIN " + relation(join.right()))
                .add("ON", join.on())
                .addIf(join.on() == null && !unconditional, "USING (" + ExpressionPrinter.list(join.using()) + ")")
                .toString();
    }

    private static String groupBy(Select.GroupBy clause) {
        Clauses out = new Clauses().addIf(clause.all(), "GROUP BY ALL");
        if (clause.grouping() == Grouping.SETS) {
            String sets = ExpressionPrinter.<Expression>join(
                    clause.keys(), set -> "(" + ExpressionPrinter.list(Expressions.tupleElements(set)) + ")");
            out.add("GROUP BY GROUPING SETS (" + sets + ")");
        } else {
            out.addAll("GROUP BY", clause.keys(), ExpressionPrinter::print)
                    .addIf(clause.grouping() != Grouping.PLAIN, "WITH " + clause.grouping());
        }
        return out.addIf(clause.totals(), "WITH TOTALS").toString();
    }

    private static String orderItem(OrderItem item) {
        Clauses out = new Clauses()
                .add(key(item.expression()))
                .add(item.descending() ? "DESC" : "ASC")
                .addIf(item.nullsFirst(), "NULLS FIRST")
                .add("COLLATE", item.collation(), Quoting::string);
        OrderItem.Fill fill = item.fill();
        if (fill != null) {
            out.add("WITH FILL")
                    .add("FROM", fill.from())
                    .add("TO", fill.to())
                    .add("STEP", fill.step())
                    .add("STALENESS", fill.staleness());
        }
        return out.toString();
    }

    private static String key(Expression key) {
        return key.equals(ALL) ? "ALL" : ExpressionPrinter.print(key);
    }

    private static String interpolate(List<Setting> columns) {
        String list = ExpressionPrinter.<Setting>join(
                columns, each -> Quoting.identifier(each.name()) + " AS " + ExpressionPrinter.operand(each.value()));
        return columns.isEmpty() ? "INTERPOLATE" : "INTERPOLATE (" + list + ")";
    }

    private static String limit(Select.Limit limit) {
        return new Clauses()
                .add("LIMIT", limit.count())
                .add("OFFSET", limit.offset())
                .addAll("BY", limit.by(), QueryPrinter::key)
                .addIf(limit.withTies(), "WITH TIES")
                .toString();
    }

    private static String namedWindow(Window.Named named) {
        return Quoting.identifier(named.name()) + " AS " + window(named.window());
    }

    static String over(Window window) {
        boolean onlyName = window.partitionBy().isEmpty() && window.orderBy().isEmpty() && window.frame() == null;
        return onlyName && window.base() != null ? Quoting.identifier(window.base()) : window(window);
    }

    private static String window(Window window) {
        Clauses parts = new Clauses()
                .add("", window.base(), Quoting::identifier)
                .addAll("PARTITION BY", window.partitionBy(), ExpressionPrinter::print)
                .addAll("ORDER BY", window.orderBy(), QueryPrinter::orderItem)
                .add("", window.frame(), QueryPrinter::frame);
        return "(" + parts + ")";
    }

    private static String frame(Window.Frame frame) {
        return frame.unit() + " BETWEEN " + bound(frame.start()) + " AND " + bound(frame.end());
    }

    private static String bound(Window.Bound bound) {
        if (bound.direction() == Window.Direction.CURRENT_ROW) {
            return "CURRENT ROW";
        }
        Expression offset = bound.offset();
        return (offset == null ? "UNBOUNDED" : ExpressionPrinter.operand(offset)) + " " + bound.direction();
    }

    private static String words(Enum<?> constant) {
        return constant.name().replace('_', ' ');
    }
}
