package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.RefreshClause.Span;
import java.util.ArrayList;
import java.util.List;

/** Prints CREATE statements in the shape that {@code system.tables} stores. */
final class DefinitionPrinter {
    private static final List<IntervalUnit> SPAN_UNITS =
            List.of(IntervalUnit.DAY, IntervalUnit.HOUR, IntervalUnit.MINUTE, IntervalUnit.SECOND);

    private DefinitionPrinter() {}

    static String print(Statement.Definition definition) {
        if (definition instanceof Statement.CreateTable table) {
            return head("TABLE", table, table.elements())
                    .add("AS", table.like(), QueryPrinter::relation)
                    .add("ENGINE =", table.engine(), DefinitionPrinter::engine)
                    .add("AS", table.query(), QueryPrinter::print)
                    .toString();
        }
        if (definition instanceof Statement.CreateView view) {
            return head("VIEW", view, new TableElements(view.columns(), List.of(), List.of()))
                    .add("AS", view.query(), QueryPrinter::print)
                    .toString();
        }
        Statement.CreateMaterializedView view = (Statement.CreateMaterializedView) definition;
        return head("MATERIALIZED VIEW", view, TableElements.NONE)
                .add("REFRESH", view.refresh(), DefinitionPrinter::refresh)
                .add("TO", view.to(), TableName::sql)
                .addIf(!view.elements().columns().isEmpty(), elements(view.elements()))
                .add("ENGINE =", view.engine(), DefinitionPrinter::engine)
                .addIf(view.populate(), "POPULATE")
                .addIf(view.empty(), "EMPTY")
                .add("AS", view.query(), QueryPrinter::print)
                .toString();
    }

    private static Clauses head(String kind, Statement.Definition definition, TableElements elements) {
        return new Clauses()
                .add(definition.ifExists() == Statement.IfExists.REPLACE ? "CREATE OR REPLACE" : "CREATE")
                .add(kind)
                .addIf(definition.ifExists() == Statement.IfExists.SKIP, "IF NOT EXISTS")
                .add(definition.name().sql())
                .addIf(!elements.columns().isEmpty(), elements(elements));
    }

    private static String elements(TableElements elements) {
        List<String> parts = new ArrayList<>();
        elements.columns().forEach(column -> parts.add(column(column)));
        for (TableElements.Check check : elements.checks()) {
            parts.add(new Clauses()
                    .add("CONSTRAINT " + Quoting.identifier(check.name()))
                    .add("CHECK", check.condition())
                    .toString());
        }
        for (TableElements.Projection projection : elements.projections()) {
            if (projection.query() instanceof Select select) {
                // A projection's ORDER BY takes no direction.
                String query =
                        QueryPrinter.print(select.toBuilder().orderBy(List.of()).build());
                Clauses body = new Clauses().add(query).addAll("ORDER BY", select.orderBy(), DefinitionPrinter::key);
                parts.add("PROJECTION " + Quoting.identifier(projection.name()) + " (" + body + ")");
            }
        }
        return "(" + String.join(", ", parts) + ")";
    }

    private static String column(ColumnDeclaration column) {
        return new Clauses()
                .add(Quoting.backquoted(column.name()))
                .add("", column.type(), ExpressionPrinter::type)
                .addIf(
                        column.kind() != ColumnDeclaration.Kind.ORDINARY,
                        column.kind().name())
                .add("", column.expression(), DefinitionPrinter::unaliased)
                .add("COMMENT", column.comment(), Quoting::string)
                .add("TTL", column.ttl(), DefinitionPrinter::unaliased)
                .toString();
    }

    static String engine(EngineClause engine) {
        String arguments = ExpressionPrinter.list(engine.arguments());
        return new Clauses()
                .add(Quoting.functionName(engine.name()) + (arguments.isEmpty() ? "" : "(" + arguments + ")"))
                .add("PARTITION BY", engine.partitionBy(), DefinitionPrinter::unaliased)
                .add("PRIMARY KEY", engine.primaryKey(), DefinitionPrinter::unaliased)
                .add("ORDER BY", engine.orderBy(), DefinitionPrinter::sortingKey)
                .add("SAMPLE BY", engine.sampleBy(), DefinitionPrinter::unaliased)
                .addAll("TTL", engine.ttl(), DefinitionPrinter::ttl)
                .addAssignments("SETTINGS", engine.settings())
                .toString();
    }

    private static String sortingKey(List<OrderItem> items) {
        String list = ExpressionPrinter.join(items, DefinitionPrinter::key);
        return items.isEmpty() ? "tuple()" : items.size() == 1 ? list : "(" + list + ")";
    }

    private static String key(OrderItem item) {
        return unaliased(item.expression()) + (item.descending() ? " DESC" : "");
    }

    /** Where AS would start the next clause, an alias goes in parentheses. */
    private static String unaliased(Expression expression) {
        return expression instanceof Expression.Aliased
                ? ExpressionPrinter.operand(expression)
                : ExpressionPrinter.print(expression);
    }

    private static String ttl(TtlRule rule) {
        Clauses out = new Clauses().add(unaliased(rule.expiry()));
        if (rule.action() instanceof TtlRule.Relocate relocate) {
            out.add(relocate.sql());
        } else if (rule.action() instanceof TtlRule.GroupBy rollup) {
            out.addAll("GROUP BY", rollup.keys(), DefinitionPrinter::unaliased)
                    .addAssignments("SET", rollup.assignments());
        }
        return out.add("WHERE", rule.where(), DefinitionPrinter::unaliased).toString();
    }

    static String refresh(RefreshClause refresh) {
        return new Clauses()
                .add(refresh.kind() + " " + span(refresh.period()))
                .addIf(!refresh.offset().equals(Span.ZERO), "OFFSET " + span(refresh.offset()))
                .addIf(!refresh.randomize().equals(Span.ZERO), "RANDOMIZE FOR " + span(refresh.randomize()))
                .addAll("DEPENDS ON", refresh.dependsOn(), TableName::sql)
                .addAssignments("SETTINGS", refresh.settings())
                .addIf(refresh.append(), "APPEND")
                .toString();
    }

    private static String span(Span span) {
        Clauses out = new Clauses()
                .addIf(span.equals(Span.ZERO), "0 SECOND")
                .addIf(span.months() > 0, span.months() + " MONTH");
        long rest = span.seconds();
        for (IntervalUnit unit : SPAN_UNITS) {
            out.addIf(rest >= unit.seconds, rest / unit.seconds + " " + unit);
            rest %= unit.seconds;
        }
        return out.toString();
    }
}
