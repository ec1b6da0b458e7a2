package io.mvwatch.checks.compare.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.query.Evaluator;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Replays a large selection a few ranges at a time. The states of so few rows fit into the memory limit, and while one
 * run of ranges waits for the server, the next is computed.
 */
record SplitReplay(Function<Selection, Catalog> tables, Environment environment, Semaphore permits, TableRanges ranges)
        implements Evaluator {
    private static final long ROWS_AT_ONCE = 1_500_000;
    private static final long MOST_TARGET_BYTES = Runtime.getRuntime().maxMemory() / 5;
    private static final int THREADS = 2;

    @Override
    public <T> List<T> rows(Query query, Selection selection, Class<T> type) {
        return over(tables).rows(query, selection, type);
    }

    @Override
    public <T> List<T> forEachRange(Selection selection, BiFunction<Evaluator, Selection, List<T>> results) {
        List<List<Range>> runs = runs(selection.ranges(), ranges::sourceRows, ROWS_AT_ONCE);
        if (runs.size() < 2 || readsRowsAgain()) {
            return results.apply(this, selection);
        }
        TableName target = ranges.plan().target().name();
        SharedRows stored = new SharedRows(
                (from, to) -> tables.apply(selection.withRanges(runs.subList(from, to).stream()
                                .flatMap(List::stream)
                                .toList()))
                        .table(target),
                runs.size(),
                MOST_TARGET_BYTES);
        return inOrder(IntStream.range(0, runs.size())
                .<Callable<List<T>>>mapToObj(run -> () -> results.apply(
                        over(own -> tables.apply(own).replacing(target, stored.forRun(run))),
                        selection.withRanges(runs.get(run))))
                .toList());
    }

    /** Consecutive ranges with at most {@code most} rows together; a larger range stands alone. */
    static List<List<Range>> runs(List<Range> ranges, ToLongFunction<Range> rowsIn, long most) {
        List<List<Range>> runs = new ArrayList<>();
        long rows = 0;
        for (Range range : ranges) {
            long more = rowsIn.applyAsLong(range);
            if (runs.isEmpty() || rows + more > most) {
                runs.add(new ArrayList<>());
                rows = 0;
            }
            runs.get(runs.size() - 1).add(range);
            rows += more;
        }
        return runs;
    }

    /** The results of all tasks, one after another. A failure ends the other tasks. */
    static <T> List<T> inOrder(List<Callable<List<T>>> tasks) {
        ExecutorService threads = Executors.newFixedThreadPool(
                THREADS,
                new ThreadFactoryBuilder()
                        .setNameFormat("mvwatch-replay-%d")
                        .setDaemon(true)
                        .build());
        try {
            List<T> results = new ArrayList<>();
            for (Future<List<T>> task : tasks.stream().map(threads::submit).toList()) {
                results.addAll(task.get());
            }
            return results;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the audit was cancelled");
        } catch (ExecutionException failed) {
            Throwables.throwIfUnchecked(requireNonNull(failed.getCause()));
            throw new IllegalStateException(failed);
        } finally {
            threads.shutdownNow();
        }
    }

    private Evaluator over(Function<Selection, Catalog> catalog) {
        return Evaluator.replaying(catalog, environment).limitedBy(permits);
    }

    /** A table that a view looks up in, or that time does not prune, is read whole for each run. */
    private boolean readsRowsAgain() {
        return ranges.unbounded(ROWS_AT_ONCE).isPresent()
                || ranges.plan().inputs().stream()
                        .anyMatch(input -> Queries.tables(input.query()).size() > 1);
    }
}
