package io.mvwatch.checks.compare.run;

import static java.util.stream.Collectors.toCollection;

import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.query.HashBucket;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.sampling.Chunk;
import io.mvwatch.checks.compare.sampling.Sampler;
import io.mvwatch.engine.error.LimitException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.ToLongFunction;

/** Hands chunks out in batches that take about twenty seconds each, and halves a batch that is too large for its method. */
final class BatchRunner {
    private static final long FIRST_BATCH_ROWS = 32_000_000;
    /** Each batch reads the target's granules at its ends again, and a granule of large states holds many hours. */
    private static final long FIRST_BATCH_ROWS_ON_SERVER = 100_000_000;

    private static final double BATCH_SECONDS = 20;
    private static final long SMALLEST_TO_SPLIT = 200_000;
    private static final int MOST_BUCKETS = 1 << 16;

    /** Chunks that one query reads; after a split, only a hash bucket of one. */
    record Batch(List<Chunk> chunks, HashBucket bucket, long rows) {
        Selection selection() {
            return new Selection(chunks.stream().map(Chunk::range).toList(), bucket);
        }

        static Batch of(List<Chunk> chunks) {
            return new Batch(
                    chunks,
                    chunks.get(0).bucket(),
                    chunks.stream()
                            .mapToLong(chunk -> Math.max(chunk.sourceRows(), chunk.targetRows()))
                            .sum());
        }
    }

    private final ToLongFunction<Chunk> keys;
    private final long keyLimit;
    private final boolean splitsByHash;
    private long batchRows;

    /** {@code keys} tells about how many groups a chunk makes; a batch holds at most {@code keyLimit}. */
    BatchRunner(ToLongFunction<Chunk> keys, long keyLimit, boolean splitsByHash) {
        this.keys = keys;
        this.keyLimit = keyLimit;
        this.splitsByHash = splitsByHash;
        batchRows = keyLimit > Sampler.KEYS_IN_REPLAY ? FIRST_BATCH_ROWS_ON_SERVER : FIRST_BATCH_ROWS;
    }

    static BatchRunner comparing(AuditPlan plan, long keyLimit) {
        return new BatchRunner(
                chunk -> plan.comparison() instanceof Comparison.Groups
                        ? chunk.targetRows()
                        : Math.max(chunk.sourceRows(), chunk.targetRows()),
                keyLimit,
                !plan.sourceKeys().isEmpty());
    }

    /** After the first batch it stops once {@code goOn} is false. {@code progress} is told the share that is done. */
    void run(List<Chunk> chunks, Consumer<Batch> work, BooleanSupplier goOn, DoubleConsumer progress) {
        Deque<Chunk> waiting = chunks.stream()
                .sorted(Comparator.comparing((Chunk chunk) -> chunk.bucket().of())
                        .thenComparing(chunk -> chunk.bucket().index())
                        .thenComparing(chunk -> chunk.range().from()))
                .collect(toCollection(ArrayDeque::new));
        while (!waiting.isEmpty() && (waiting.size() == chunks.size() || goOn.getAsBoolean())) {
            Batch batch = next(waiting);
            long started = System.nanoTime();
            attempt(batch, work);
            double seconds = Math.max(0.01, (System.nanoTime() - started) / 1e9);
            batchRows = Math.min(4 * batchRows, Math.max(SMALLEST_TO_SPLIT, (long)
                    (Math.max(batch.rows(), batchRows / 4) * BATCH_SECONDS / seconds)));
            progress.accept(1 - (double) waiting.size() / chunks.size());
        }
    }

    private Batch next(Deque<Chunk> waiting) {
        Chunk first = waiting.pop();
        List<Chunk> chunks = new ArrayList<>(List.of(first));
        long rows = first.sourceRows();
        long groups = keys.applyAsLong(first);
        for (Chunk chunk = waiting.peek();
                chunk != null && chunk.bucket().equals(first.bucket());
                chunk = waiting.peek()) {
            rows += chunk.sourceRows();
            groups += keys.applyAsLong(chunk);
            if (rows > batchRows || groups > keyLimit) {
                break;
            }
            chunks.add(waiting.pop());
        }
        return Batch.of(chunks);
    }

    private void attempt(Batch batch, Consumer<Batch> work) {
        try {
            work.accept(batch);
        } catch (QueryFailure | LimitException failure) {
            boolean tooLarge = !(failure instanceof QueryFailure refused) || refused.isTooLarge();
            // A profile's limit can be of any size, and refuses a query at once.
            boolean limited = failure instanceof QueryFailure refused
                    && refused.kind() == QueryFailure.Kind.READ_LIMIT
                    && batch.chunks().size() > 1;
            List<Batch> halves = limited || (tooLarge && batch.rows() >= SMALLEST_TO_SPLIT) ? halves(batch) : List.of();
            if (halves.isEmpty()) {
                throw failure;
            }
            batchRows = Math.min(batchRows, batch.rows() / 2);
            halves.forEach(half -> attempt(half, work));
        }
    }

    private List<Batch> halves(Batch batch) {
        List<Chunk> chunks = batch.chunks();
        if (chunks.size() > 1) {
            return List.of(
                    Batch.of(chunks.subList(0, chunks.size() / 2)),
                    Batch.of(chunks.subList(chunks.size() / 2, chunks.size())));
        }
        return !splitsByHash || batch.bucket().of() >= MOST_BUCKETS
                ? List.of()
                : batch.bucket().halves().stream()
                        .map(bucket -> new Batch(chunks, bucket, batch.rows() / 2))
                        .toList();
    }
}
