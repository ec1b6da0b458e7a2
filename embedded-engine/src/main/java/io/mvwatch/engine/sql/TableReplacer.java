package io.mvwatch.engine.sql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Replaces the tables of a query, leaving alone the names that an enclosing WITH defines. */
record TableReplacer(Function<Relation.Table, Relation> replacement, Set<String> defined) {

    Query query(Query query) {
        if (query instanceof Query.SetOperation operation) {
            TableReplacer rest = inside(Queries.branches(query).get(0));
            List<Query> operands = new ArrayList<>();
            for (Query operand : operation.operands()) {
                operands.add((operands.isEmpty() ? this : rest).query(operand));
            }
            return new Query.SetOperation(operation.operator(), operands);
        }
        Select select = (Select) query;
        TableReplacer inner = inside(select);
        return new ClauseMapper(
                        expression -> Queries.mapSubqueries(expression, inner::query),
                        inner::leaf,
                        with -> with.withQuery(inner.within(with).query(with.query())))
                .select(select);
    }

    private TableReplacer inside(Select select) {
        Set<String> names = new HashSet<>(defined);
        for (Select.With with : select.with()) {
            if (with instanceof Select.WithQuery named) {
                names.add(named.name());
            }
        }
        return new TableReplacer(replacement, names);
    }

    /** In its own definition a name means the table of that name, unless it is recursive. */
    private TableReplacer within(Select.WithQuery with) {
        Set<String> names = new HashSet<>(defined);
        if (!with.recursive()) {
            names.remove(with.name());
        }
        return new TableReplacer(replacement, names);
    }

    private Relation leaf(Relation leaf) {
        if (leaf instanceof Relation.Derived derived) {
            return new Relation.Derived(query(derived.query()), derived.alias());
        }
        if (leaf instanceof Relation.Table table
                && (table.name().isQualified() || !defined.contains(table.name().name()))) {
            return replacement.apply(table);
        }
        return leaf;
    }
}
