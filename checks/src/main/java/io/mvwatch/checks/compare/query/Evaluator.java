package io.mvwatch.checks.compare.query;

import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.Records;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Runs a comparison's query: on the server, or on the reference engine. */
public interface Evaluator {
    /** {@code selection} is what the query picks, so that no more than that has to be fetched. */
    <T> List<T> rows(Query query, Selection selection, Class<T> type);

    /**
     * {@code results} gives one result for each range of a selection, with the evaluator that it is handed. It may be
     * asked for some of the ranges at a time.
     */
    default <T> List<T> forEachRange(Selection selection, BiFunction<Evaluator, Selection, List<T>> results) {
        return results.apply(this, selection);
    }

    static Evaluator on(Connection connection) {
        return new Evaluator() {
            @Override
            public <T> List<T> rows(Query query, Selection selection, Class<T> type) {
                return connection.rows(Sql.print(query), type);
            }
        };
    }

    /** The reference engine, over the tables that {@code tables} gives for a selection. */
    static Evaluator replaying(Function<Selection, Catalog> tables, Environment environment) {
        long memoryLimit = Runtime.getRuntime().maxMemory() / 4;
        return new Evaluator() {
            @Override
            public <T> List<T> rows(Query query, Selection selection, Class<T> type) {
                return Records.of(
                        new QueryRunner(tables.apply(selection), environment, memoryLimit)
                                .run(query)
                                .toBlock(),
                        type);
            }
        };
    }

    /** The same, waiting for one of a bounded number of permits. */
    default Evaluator limitedBy(Semaphore permits) {
        Evaluator unlimited = this;
        return new Evaluator() {
            @Override
            public <T> List<T> rows(Query query, Selection selection, Class<T> type) {
                try {
                    permits.acquire();
                } catch (InterruptedException interrupted) {
                    Thread.currentThread().interrupt();
                    throw new CancellationException("the audit was cancelled");
                }
                try {
                    return unlimited.rows(query, selection, type);
                } finally {
                    permits.release();
                }
            }
        };
    }
}
