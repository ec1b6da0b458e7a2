package io.mvwatch.checks.compare.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.compare.parts.RowVisibility;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.recheck.Outcome;
import io.mvwatch.checks.compare.retention.Retention;
import io.mvwatch.checks.compare.sampling.Chunk;
import io.mvwatch.checks.compare.sampling.Sampler;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.compare.sampling.SliceCheckpoint;
import io.mvwatch.checks.compare.sampling.SliceLayout;
import io.mvwatch.checks.compare.sampling.SliceTracker;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.engine.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares one plan: the totals of all history, the slices where they differ key by key, and a sample of the others. */
public final class TargetComparison {
    private static final int BUDGETS_READ = 3;
    private static final int FURTHER_SAMPLES = 8;
    /** One difference that may be no fault already keeps a view from being verified. */
    private static final int DOUBTS_FOLLOWED = 3;
    /** The totals of a large slice that keeps changing are read again only once this rate has paid for them. */
    private static final long TOTALLED_ROWS_PER_SECOND = 2_000_000;

    private final NodeAccess node;
    private final ComparisonOptions options;
    private final ComparisonQuery query;
    private final Retention retention;
    private final String digest;
    private final SliceTracker tracker;
    private final Predicate<Slice> scope;
    private final Predicate<Slice> wanted;
    private final Instant now;

    /** {@code earlier} may hold checkpoints of other plans too. */
    public TargetComparison(
            NodeAccess node,
            ComparisonOptions options,
            TableRanges ranges,
            Retention retention,
            List<SliceCheckpoint> earlier) {
        this.node = node;
        this.options = options;
        this.retention = retention;
        AuditPlan plan = ranges.plan();
        query = new ComparisonQuery(plan, options.tolerance());
        digest = digest(query);
        now = node.lineage().schema().now();
        SliceCheckpoint checkpoint = earlier.stream()
                .filter(each -> each.plan().equals(digest))
                .findFirst()
                .orElse(SliceCheckpoint.EMPTY);
        TimeKey timeKey = plan.timeKey();
        TimeRange times = options.forced();
        // A key holds the rows of the step that it starts.
        Range forced = times == null || timeKey == null || !timeKey.isInstant()
                ? Range.ALL
                : new Range(
                        times.from().getEpochSecond() - timeKey.step() + 1,
                        times.to().getEpochSecond());
        Predicate<Slice> isForced = slice -> times != null && slice.occupied().overlaps(forced);
        // A range is cut out exactly only where no slices are remembered, since new bounds would outdate them.
        boolean alone = times != null && checkpoint.slices().isEmpty();
        scope = alone ? isForced : slice -> true;
        tracker = new SliceTracker(
                ranges,
                SliceLayout.of(
                        ranges,
                        retention,
                        options.budget(),
                        checkpoint.width(),
                        alone ? List.of(forced.from(), forced.to()) : List.of()),
                checkpoint,
                isForced,
                options.detailInterval(),
                now);
        wanted = times == null ? slice -> true : isForced;
    }

    /** The chunks that a comparison of everything wanted would read. */
    public List<Chunk> allChunks() {
        return new Sampler(tracker, new Random()).all(wanted, keyLimit(false));
    }

    /** {@code progress} is told the share that is done. */
    public ComparedTarget run(DoubleConsumer progress) {
        long deadline = System.nanoTime() + options.totalsTime().toNanos();
        BooleanSupplier inTime = () -> System.nanoTime() - deadline < 0;
        Sampler sampler = new Sampler(tracker, new Random());
        List<Chunk> chunks = options.samples() ? sampler.sample(options.budget(), now) : allChunks();
        List<Slice> untotalled = options.samples() && !options.totalsTime().isZero() ? untotalled(chunks) : List.of();
        DetailComparison detail = new DetailComparison(node, query, tracker.ranges(), options);
        List<Omission> notes = new ArrayList<>();
        List<Chunk> aimed = List.of();
        if (!chunks.isEmpty() || !untotalled.isEmpty() || tracker.comparable().isEmpty()) {
            RowVisibility.require(node.connection(), tracker.ranges(), node.lineage());
        }
        if (options.samples()) {
            new TotalsComparison(node, query, tracker, inTime).compare(untotalled);
            Set<Slice> suspects = suspects();
            chunks = chunks.stream()
                    .filter(chunk -> !suspects.contains(chunk.slice()))
                    .toList();
            aimed = sampler.whole(suspects, keyLimit(false));
            unbounded(chunks)
                    .ifPresent(why -> notes.add(new Omission(Omission.Kind.METHOD, "a bound on the rows read", why)));
        }
        detail.read(chunks, options.samples(), keyLimit(options.samples()), () -> true, progress);
        detail.read(
                aimed,
                aimed.stream().mapToLong(Chunk::sourceRows).sum() <= options.budget(),
                keyLimit(false),
                inTime,
                share -> {});
        record(detail, Iterables.concat(chunks, aimed));
        // A hash bucket of a few keys, or a range that the view filters out, can be empty, and then shows nothing.
        for (int more = 0;
                more < FURTHER_SAMPLES && options.samples() && !chunks.isEmpty() && tracker.hasComparedNoKey();
                more++) {
            chunks = sampler.sample(options.budget(), now);
            detail.read(chunks, true, keyLimit(true), () -> true, share -> {});
            record(detail, chunks);
        }
        detail.handedOver()
                .ifPresent(reason -> notes.add(new Omission(
                        Omission.Kind.METHOD,
                        "a replay",
                        options.hideRowValues()
                                ? "the reference engine declined"
                                : reason.replaceFirst("^The ", "the "))));
        return new ComparedTarget(query, tracker, retention, scope, notes, tracker.checkpoint(digest), now);
    }

    private void record(DetailComparison detail, Iterable<Chunk> chunks) {
        Map<Chunk, Outcome> outcomes = detail.confirmed();
        for (Chunk chunk : chunks) {
            Optional.ofNullable(outcomes.get(chunk))
                    .ifPresent(outcome ->
                            tracker.record(chunk, options.hideRowValues() ? outcome.withoutExamples() : outcome));
        }
    }

    /** The slices of which nothing would be known as a whole, even after the sample. */
    private List<Slice> untotalled(List<Chunk> sample) {
        Set<Slice> sampledWhole = sample.stream().collect(groupingBy(Chunk::slice)).entrySet().stream()
                .filter(slice ->
                        slice.getValue().size() == slice.getValue().get(0).steps())
                .map(Map.Entry::getKey)
                .collect(toSet());
        return tracker.comparable().stream()
                .filter(slice -> tracker.needsTotals(slice) && !sampledWhole.contains(slice))
                .filter(slice -> tracker.lastReadWhole(slice)
                        .map(read -> slice.rows()
                                <= (Duration.between(read, now).toSeconds() + 1) * TOTALLED_ROWS_PER_SECOND)
                        .orElse(true))
                .toList();
    }

    private Set<Slice> suspects() {
        Map<Boolean, List<Slice>> byFault = tracker.comparable().stream()
                .filter(tracker::isSuspect)
                .collect(Collectors.partitioningBy(slice -> !Collections.disjoint(
                        tracker.currentTotals(slice).orElseThrow().differences(),
                        retention.kinds(slice.range(), Retention.Meaning.FAULT))));
        return Stream.concat(
                        requireNonNull(byFault.get(true)).stream(),
                        requireNonNull(byFault.get(false)).stream().limit(DOUBTS_FOLLOWED))
                .collect(toSet());
    }

    private long keyLimit(boolean sample) {
        return options.method() == MethodChoice.REPLAY || (options.method() == MethodChoice.AUTO && sample)
                ? Sampler.KEYS_IN_REPLAY
                : node.keysOnServer(tracker.ranges());
    }

    /** Why a sample reads far more than its budget. */
    private Optional<String> unbounded(List<Chunk> sample) {
        return tracker.ranges()
                .unbounded(options.budget())
                .or(() -> sample.stream()
                        .filter(chunk -> chunk.rowsRead() > BUDGETS_READ * options.budget())
                        .findFirst()
                        .map(chunk -> "one value of the time key has about " + Figures.count(chunk.rowsRead(), "row")));
    }

    private static String digest(ComparisonQuery query) {
        String tables = Stream.concat(
                        Stream.of(query.plan().target()),
                        query.plan().inputs().stream().map(ViewInput::source))
                .map(TableInfo::uuid)
                .collect(joining());
        return Hashing.murmur3_128()
                .hashUnencodedChars(tables + Sql.print(query.counts(Selection.EVERYTHING)))
                .toString();
    }
}
