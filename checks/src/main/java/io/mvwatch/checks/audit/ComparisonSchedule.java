package io.mvwatch.checks.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.ComparisonSql;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.recheck.MethodChoice;
import io.mvwatch.checks.compare.sampling.Chunk;
import io.mvwatch.checks.compare.sampling.RetentionAnalyzer;
import io.mvwatch.checks.compare.sampling.RetentionRange;
import io.mvwatch.checks.compare.sampling.Sampler;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.compare.sampling.SliceCheckpoint;
import io.mvwatch.checks.compare.sampling.SliceLayout;
import io.mvwatch.checks.compare.sampling.SliceTracker;
import io.mvwatch.checks.compare.sampling.TableRanges;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.TimeRange;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One target's history, cut into slices, with the pieces of it that this audit is to compare. */
record ComparisonSchedule(
        ComparisonSql sql,
        String digest,
        List<RetentionRange> zones,
        SliceTracker tracker,
        Sampler sampler,
        List<Chunk> chunks,
        boolean sampling,
        long keyLimit) {
    private static final int BUDGETS_READ = 3;

    /** With {@code forced}, the slices in that range are compared whole, changed or not. */
    static ComparisonSchedule of(
            NodeSnapshot node,
            AuditPlan plan,
            AuditOptions options,
            SliceCheckpoint earlier,
            @Nullable TimeRange forced) {
        List<ViewOptions> perView = node.lineage().writers(plan.target().name()).stream()
                .map(view -> options.perView().apply(view.name()))
                .toList();
        ComparisonSql sql = new ComparisonSql(
                plan, perView.stream().mapToDouble(ViewOptions::tolerance).max().orElse(ViewOptions.DEFAULT_TOLERANCE));
        String digest = digest(sql);
        SliceCheckpoint memory = earlier.plan().equals(digest) ? earlier : SliceCheckpoint.EMPTY;
        TableRanges history = node.history(plan, options.budget());
        List<RetentionRange> zones = RetentionAnalyzer.of(
                history,
                node.connection(),
                perView.stream()
                        .map(ViewOptions::since)
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null));
        // A range is cut out exactly only where no slices are remembered, since new bounds would outdate them.
        TimeKey timeKey = plan.timeKey();
        List<Long> bounds = forced == null
                        || timeKey == null
                        || !timeKey.isInstant()
                        || !memory.slices().isEmpty()
                ? List.of()
                : List.of(range(timeKey, forced).from(), range(timeKey, forced).to());
        Predicate<Slice> inRange = cut -> forced != null
                && (plan.timeKey() == null
                        || !plan.timeKey().isInstant()
                        || cut.occupied().overlaps(range(plan.timeKey(), forced)));
        Instant now = node.lineage().schema().now();
        SliceTracker tracker = new SliceTracker(
                history,
                SliceLayout.of(history, zones, options.budget(), memory.width(), bounds),
                memory,
                inRange,
                now);
        Sampler sampler = new Sampler(tracker, new Random());
        boolean sampling = !options.full() && forced == null;
        long keyLimit = options.method() == MethodChoice.REPLAY || (options.method() == MethodChoice.AUTO && sampling)
                ? Sampler.KEYS_IN_REPLAY
                : Sampler.KEYS_ON_SERVER;
        List<Chunk> chunks = sampling
                ? sampler.sample(options.budget(), now)
                : sampler.all(forced == null ? cut -> true : inRange, keyLimit);
        return new ComparisonSchedule(sql, digest, zones, tracker, sampler, chunks, sampling, keyLimit);
    }

    /** Why a sample reads far more than its budget. */
    Optional<String> unbounded(long budget) {
        return tracker.history()
                .unbounded(budget)
                .or(() -> chunks.stream()
                        .filter(chunk -> chunk.rowsRead() > BUDGETS_READ * budget)
                        .findFirst()
                        .map(chunk -> "one value of the time key has about " + Figures.count(chunk.rowsRead(), "row")))
                .filter(why -> sampling);
    }

    /** A key holds the rows of the step that it starts. */
    private static Range range(TimeKey timeKey, TimeRange times) {
        return new Range(
                times.from().getEpochSecond() - timeKey.step() + 1, times.to().getEpochSecond());
    }

    private static String digest(ComparisonSql sql) {
        String tables = Stream.concat(
                        Stream.of(sql.plan().target()),
                        sql.plan().inputs().stream().map(ViewInput::source))
                .map(TableInfo::uuid)
                .collect(joining());
        return UUID.nameUUIDFromBytes((tables + sql.tallies(Selection.EVERYTHING)).getBytes(UTF_8))
                .toString();
    }
}
