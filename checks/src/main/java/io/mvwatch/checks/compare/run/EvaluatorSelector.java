package io.mvwatch.checks.compare.run;

import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.LimitException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The two ways to compare a selection, and the choice between them. */
final class EvaluatorSelector {
    private static final Logger LOG = LoggerFactory.getLogger(EvaluatorSelector.class);

    /** The figures of one read, and who computed them. */
    record Counted(Method method, List<ComparisonCounts> counts) {}

    private final ServerComparison server;
    private final Comparer replay;
    private final MethodChoice choice;
    private @Nullable String handedOver;

    EvaluatorSelector(ServerComparison server, Comparer replay, MethodChoice choice) {
        this.server = server;
        this.replay = replay;
        this.choice = choice;
    }

    /** Why the server was used where a replay was wanted. */
    Optional<String> handedOver() {
        return Optional.ofNullable(handedOver);
    }

    /** {@code small} says whether the selection is small enough for {@code auto} to replay it. */
    Counted count(Selection selection, boolean small) {
        return (choice == MethodChoice.REPLAY || small ? replay(selection) : Optional.<List<ComparisonCounts>>empty())
                .map(counts -> new Counted(Method.REPLAY, counts))
                .orElseGet(() -> new Counted(Method.SERVER, server.counts(selection)));
    }

    /** Empty where the server has to stand in. */
    Optional<List<ComparisonCounts>> replay(Selection selection) {
        if (choice == MethodChoice.SERVER || handedOver != null) {
            return Optional.empty();
        }
        try {
            return Optional.of(replayAgainIfCut(selection));
        } catch (QueryFailure | CancellationException failure) {
            throw failure;
        } catch (RuntimeException declined) {
            if (!(declined instanceof EngineException)) {
                LOG.warn("The reference engine failed; please report this", declined);
            }
            if (choice == MethodChoice.REPLAY) {
                throw declined;
            }
            handedOver = String.valueOf(declined.getMessage());
            return Optional.empty();
        }
    }

    /** The connection cannot try a stream again once the engine has taken rows from it. */
    private List<ComparisonCounts> replayAgainIfCut(Selection selection) {
        try {
            return replayWithinHeap(selection);
        } catch (QueryFailure failure) {
            if (failure.kind() != QueryFailure.Kind.CUT) {
                throw failure;
            }
            return replayWithinHeap(selection);
        }
    }

    private List<ComparisonCounts> replayWithinHeap(Selection selection) {
        try {
            return replay.counts(selection);
        } catch (OutOfMemoryError exhausted) {
            throw new LimitException("The rows are too large to replay in this Java heap");
        }
    }
}
