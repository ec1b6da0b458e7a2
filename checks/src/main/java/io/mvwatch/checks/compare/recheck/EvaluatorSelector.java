package io.mvwatch.checks.compare.recheck;

import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.ComparisonSql;
import io.mvwatch.checks.compare.query.Evaluator;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.query.ServerTables;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.function.Environment;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The two ways to compare a selection, and the choice between them. */
public final class EvaluatorSelector {
    private static final Logger LOG = LoggerFactory.getLogger(EvaluatorSelector.class);

    /** The figures of one look, and who computed them. */
    record Look(Method method, List<ComparisonCounts> tallies) {}

    private final Comparer server;
    private final Comparer replay;
    private final MethodChoice choice;
    private final Semaphore permits;
    private @Nullable String fallback;

    /** {@code permits} bounds how many comparisons run at once. */
    public EvaluatorSelector(
            ComparisonSql sql, Connection connection, Schema schema, MethodChoice choice, Semaphore permits) {
        this.choice = choice;
        this.permits = permits;
        server = new Comparer(sql, Evaluator.on(connection));
        replay = replayer(sql, connection, schema);
    }

    /** Compares on the reference engine, with rows read from the server. */
    public static Comparer replayer(ComparisonSql sql, Connection connection, Schema schema) {
        return new Comparer(
                sql.forReplay(),
                Evaluator.replaying(
                        selection -> new ServerTables(connection, schema, sql.plan(), selection),
                        new Environment(
                                schema.zone(),
                                schema.now(),
                                sql.plan().inputs().get(0).view().name().database())));
    }

    /** Why the server was used where a replay was wanted. */
    public Optional<String> fallback() {
        return Optional.ofNullable(fallback);
    }

    /** {@code sampling} says whether the selection is small enough for {@code auto} to replay it. */
    Look look(Selection selection, boolean sampling) {
        if (choice == MethodChoice.REPLAY || (choice == MethodChoice.AUTO && sampling)) {
            Optional<List<ComparisonCounts>> replayed = replay(selection);
            if (replayed.isPresent()) {
                return new Look(Method.REPLAY, replayed.get());
            }
        }
        return new Look(Method.SERVER, onServer(comparer -> comparer.tallies(selection)));
    }

    /** Empty where the server has to stand in. */
    Optional<List<ComparisonCounts>> replay(Selection selection) {
        if (choice == MethodChoice.SERVER || fallback != null) {
            return Optional.empty();
        }
        try {
            return Optional.of(inTurn(() -> replay.tallies(selection)));
        } catch (QueryFailure | CancellationException failure) {
            throw failure;
        } catch (RuntimeException declined) {
            if (!(declined instanceof EngineException)) {
                LOG.warn("The reference engine failed; please report this", declined);
            }
            if (choice == MethodChoice.REPLAY) {
                throw declined;
            }
            fallback = String.valueOf(declined.getMessage());
            return Optional.empty();
        }
    }

    <T> T onServer(Function<Comparer, T> question) {
        return inTurn(() -> question.apply(server));
    }

    private <T> T inTurn(Supplier<T> work) {
        try {
            permits.acquire();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the audit was cancelled");
        }
        try {
            return work.get();
        } finally {
            permits.release();
        }
    }
}
