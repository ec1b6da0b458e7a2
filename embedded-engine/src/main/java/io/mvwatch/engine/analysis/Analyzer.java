package io.mvwatch.engine.analysis;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.function.Flag;
import io.mvwatch.engine.function.standard.StandardFunctions;
import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.plan.PlannedQuery;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.source.KeyedTable;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.term.TermFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns queries and expressions into plans and terms. One serves one statement. */
public final class Analyzer {
    /** Runs the subqueries whose results an expression needs. */
    public interface Subqueries {
        /** All rows of a query. */
        Block run(PlannedQuery query);

        /** Whether rows may be read at all; if not, a scalar subquery stands for its type only. */
        boolean readsRows();
    }

    private static final int MAXIMUM_STEPS = 5_000_000;

    private final Catalog catalog;

    private final Subqueries subqueries;
    private final TermFactory terms;

    private final Map<Term, KeyedTable> dictionariesRead = new HashMap<>();
    private int steps;
    private int subqueryCount;

    public Analyzer(Catalog catalog, Environment environment, Subqueries subqueries) {
        this.catalog = catalog;

        this.subqueries = subqueries;
        this.terms = new TermFactory(StandardFunctions.REGISTRY, environment);
    }

    public PlannedQuery plan(Query query) {
        return plan(query, null);
    }

    /** An expression over the given columns, without aggregates, windows or arrayJoin. */
    public Term resolve(Expression expression, List<Output> columns) {
        Scope scope = new Scope(null, List.of(expression));
        scope.setColumns(new VisibleColumns(columns.stream()
                .map(column -> VisibleColumn.of(column.name(), column.term()))
                .toList()));
        Term term = new Resolver(this, scope).resolve(expression);
        Stages.requireComputable(
                List.of(term), columns.stream().map(Output::term).collect(Collectors.toSet()), "this expression");
        return term;
    }

    /** Whether nothing so far depends on the clock or on chance. */
    public boolean deterministic() {
        return terms.deterministic();
    }

    PlannedQuery plan(Query query, @Nullable Scope parent) {
        countStep(100);
        if (!(query instanceof Select select)) {
            return new UnionPlanner(this, (Query.SetOperation) query, parent).plan();
        }
        Environment outer = terms.environment();
        terms.setEnvironment(QuerySettings.apply(select.settings(), outer));
        try {
            return new SelectPlanner(this, select, parent).plan();
        } finally {
            terms.setEnvironment(outer);
        }
    }

    /** Whether the SELECT that is being planned, or one around it, has {@code join_use_nulls = 1}. */
    boolean joinUsesNulls() {
        return environment().isOn(Flag.JOIN_USE_NULLS);
    }

    /** Aliases and named subqueries can make a short text stand for a vast one. */
    void countStep(int weight) {
        steps += weight;
        if (steps > MAXIMUM_STEPS) {
            throw new LimitException(
                    "With its aliases written out, the query passes the limit of " + MAXIMUM_STEPS + " elements");
        }
    }

    /** The dictionary behind each call of dictGet so far; the map may be changed. */
    Map<Term, KeyedTable> dictionariesRead() {
        return dictionariesRead;
    }

    int nextSubqueryNumber() {
        return ++subqueryCount;
    }

    Catalog catalog() {
        return catalog;
    }

    Environment environment() {
        return terms.environment();
    }

    Subqueries subqueries() {
        return subqueries;
    }

    TermFactory terms() {
        return terms;
    }
}
