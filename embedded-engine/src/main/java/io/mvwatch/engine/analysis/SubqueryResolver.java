package io.mvwatch.engine.analysis;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.NullableColumn;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.plan.PlannedQuery;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.TupleType;
import java.util.List;

/** Replaces a scalar subquery or EXISTS by its value, as ClickHouse does before it reads a row. */
record SubqueryResolver(Resolver resolver) {
    Term scalar(Query query) {
        PlannedQuery planned = resolver.analyzer().plan(query, resolver.scope());
        List<DataType> types = planned.fields().stream().map(Field::type).toList();
        List<String> names =
                planned.fields().stream().map(Field::name).distinct().toList();
        boolean single = types.size() == 1;
        DataType plain = single ? types.get(0) : new TupleType(types, names.size() == types.size() ? names : List.of());
        boolean staysPlain = !single || !plain.canBeNullable();
        if (!resolver.analyzer().subqueries().readsRows()) {
            return value(plain, Columns.defaults(plain, 1), staysPlain);
        }
        Block rows = firstRows(planned, 2);
        if (rows.rows() > 1) {
            throw new ExecutionException("A scalar subquery gave more than one row");
        }
        if (rows.rows() == 1) {
            return value(plain, single ? rows.column(0) : new TupleColumn(rows.columns(), 1), staysPlain);
        }
        DataType absent = (single ? plain : new TupleType(types)).nullable();
        if (!absent.isNullable()) {
            throw new ExecutionException("A scalar subquery gave no row, and its type " + plain + " cannot be NULL");
        }
        return resolver.terms().defaultOf(absent);
    }

    Term exists(Query query) {
        PlannedQuery planned = new PlannedQuery(
                resolver.analyzer().plan(query, resolver.scope()).plan(), List.of());
        boolean found = resolver.analyzer().subqueries().readsRows()
                && firstRows(planned, 1).rows() > 0;
        return resolver.terms().literal(Literal.of(found ? 1 : 0));
    }

    private Term value(DataType type, Column single, boolean staysPlain) {
        return staysPlain
                ? resolver.terms().constant(type, single)
                : resolver.terms().constant(type.nullable(), NullableColumn.wrap(single));
    }

    private Block firstRows(PlannedQuery query, int count) {
        return resolver.analyzer()
                .subqueries()
                .run(new PlannedQuery(new Plan.Limit(query.plan(), 0, count), query.outputs()));
    }
}
