package io.mvwatch.engine.query;

import io.mvwatch.engine.analysis.Analyzer;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.function.standard.StandardFunctions;
import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.plan.PlannedQuery;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Runs queries and expressions. It is cheap to make and not thread-safe; the time in its {@link
 * Environment} stands still, so make one for each statement.
 */
public final class QueryRunner {
    private final Catalog catalog;
    private final Environment environment;
    private final long memoryLimit;

    /** {@code memoryLimit} bounds, in bytes, what one query holds to group, sort, join or collect. */
    public QueryRunner(Catalog catalog, Environment environment, long memoryLimit) {
        this.catalog = catalog;
        this.environment = environment;
        this.memoryLimit = memoryLimit;
    }

    /** The names and types of a query's result. No row is read. */
    public List<Field> describe(Query query) {
        return withinStack(
                () -> analyzer(new Executor(memoryLimit), false).plan(query).fields());
    }

    /** Whether a query, apart from its subqueries in expressions, reads one table once. No row is read. */
    public boolean scansOnce(Query query) {
        return withinStack(() ->
                analyzer(new Executor(memoryLimit), false).plan(query).plan().scansOnce());
    }

    public Environment environment() {
        return environment;
    }

    public Catalog catalog() {
        return catalog;
    }

    /** A runner of the same moment that reads other tables. */
    public QueryRunner with(Catalog other) {
        return new QueryRunner(other, environment, memoryLimit);
    }

    /** Starts a query. Its scalar subqueries run now, the rest as blocks are asked for. */
    public QueryResult run(Query query) {
        return run(query, new Executor(memoryLimit));
    }

    /** Starts a query that reads its tables in blocks of a given size, as {@code max_block_size} asks. */
    public QueryResult run(Query query, int blockRows) {
        return run(query, new Executor(memoryLimit, blockRows));
    }

    private QueryResult run(Query query, Executor executor) {
        return withinStack(() -> executor.run(analyzer(executor, true).plan(query)));
    }

    /** Prepares an expression over blocks that have the given columns. */
    public CompiledExpression compile(Expression expression, List<Field> columns) {
        List<Output> inputs = columns.stream()
                .map(field -> new Output(field.name(), Term.input(field.name(), field.type())))
                .toList();
        Analyzer analyzer = analyzer(new Executor(memoryLimit), true);
        Term term = withinStack(() -> analyzer.resolve(expression, inputs));
        return new CompiledExpression(term, analyzer.deterministic());
    }

    /** CAST from one type to another. */
    public UnaryOperator<Column> cast(DataType from, DataType to) {
        return StandardFunctions.REGISTRY.cast(from, to, environment);
    }

    /** The columns of a block, by position, under other names and cast to other types. */
    public Block convert(Block block, List<Field> fields) {
        return new Block(
                fields,
                IntStream.range(0, fields.size())
                        .mapToObj(i -> cast(block.type(i), fields.get(i).type()).apply(block.column(i)))
                        .toList(),
                block.rows());
    }

    private Analyzer analyzer(Executor executor, boolean readsRows) {
        return new Analyzer(catalog, environment, new Analyzer.Subqueries() {
            @Override
            public Block run(PlannedQuery query) {
                return executor.run(query).toBlock();
            }

            @Override
            public boolean readsRows() {
                return readsRows;
            }
        });
    }

    /** Aliases and functions that use one another can nest deeper than the parser sees. */
    private static <T> T withinStack(Supplier<T> work) {
        try {
            return work.get();
        } catch (StackOverflowError tooDeep) {
            throw new LimitException(
                    "With its aliases and functions written out, the query is nested deeper than the stack's limit");
        }
    }
}
