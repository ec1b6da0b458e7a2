package io.mvwatch.checks.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.compare.ComparisonSql;
import io.mvwatch.checks.compare.Range;
import io.mvwatch.checks.compare.Selection;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.look.MethodChoice;
import io.mvwatch.checks.plan.AuditPlan;
import io.mvwatch.checks.plan.Axis;
import io.mvwatch.checks.plan.Feed;
import io.mvwatch.checks.slice.Cut;
import io.mvwatch.checks.slice.Grid;
import io.mvwatch.checks.slice.History;
import io.mvwatch.checks.slice.Ledger;
import io.mvwatch.checks.slice.Piece;
import io.mvwatch.checks.slice.Sampler;
import io.mvwatch.checks.slice.SliceMemory;
import io.mvwatch.checks.slice.Zone;
import io.mvwatch.checks.slice.Zones;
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
record Sweep(
        ComparisonSql sql,
        String digest,
        List<Zone> zones,
        Ledger ledger,
        Sampler sampler,
        List<Piece> pieces,
        boolean sampling,
        long keyLimit) {
    private static final int BUDGETS_READ = 3;

    /** With {@code forced}, the slices in that range are compared whole, changed or not. */
    static Sweep of(
            NodeSurvey node, AuditPlan plan, AuditOptions options, SliceMemory earlier, @Nullable TimeRange forced) {
        List<ViewOptions> perView = node.lineage().writers(plan.target().name()).stream()
                .map(view -> options.perView().apply(view.name()))
                .toList();
        ComparisonSql sql = new ComparisonSql(
                plan, perView.stream().mapToDouble(ViewOptions::tolerance).max().orElse(ViewOptions.DEFAULT_TOLERANCE));
        String digest = digest(sql);
        SliceMemory memory = earlier.plan().equals(digest) ? earlier : SliceMemory.EMPTY;
        History history = node.history(plan, options.budget());
        List<Zone> zones = Zones.of(
                history,
                node.connection(),
                perView.stream()
                        .map(ViewOptions::since)
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null));
        // A range is cut out exactly only where no slices are remembered, since new bounds would outdate them.
        Axis axis = plan.axis();
        List<Long> bounds = forced == null
                        || axis == null
                        || !axis.isInstant()
                        || !memory.slices().isEmpty()
                ? List.of()
                : List.of(range(axis, forced).from(), range(axis, forced).to());
        Predicate<Cut> inRange = cut -> forced != null
                && (plan.axis() == null
                        || !plan.axis().isInstant()
                        || cut.occupied().overlaps(range(plan.axis(), forced)));
        Instant now = node.lineage().schema().now();
        Ledger ledger = new Ledger(
                history, Grid.of(history, zones, options.budget(), memory.width(), bounds), memory, inRange, now);
        Sampler sampler = new Sampler(ledger, new Random());
        boolean sampling = !options.full() && forced == null;
        long keyLimit = options.method() == MethodChoice.REPLAY || (options.method() == MethodChoice.AUTO && sampling)
                ? Sampler.KEYS_IN_REPLAY
                : Sampler.KEYS_ON_SERVER;
        List<Piece> pieces = sampling
                ? sampler.sample(options.budget(), now)
                : sampler.all(forced == null ? cut -> true : inRange, keyLimit);
        return new Sweep(sql, digest, zones, ledger, sampler, pieces, sampling, keyLimit);
    }

    /** Why a sample reads far more than its budget. */
    Optional<String> unbounded(long budget) {
        return ledger.history()
                .unbounded(budget)
                .or(() -> pieces.stream()
                        .filter(piece -> piece.rowsRead() > BUDGETS_READ * budget)
                        .findFirst()
                        .map(piece -> "one value of the time key has about " + Figures.count(piece.rowsRead(), "row")))
                .filter(why -> sampling);
    }

    /** A key holds the rows of the step that it starts. */
    private static Range range(Axis axis, TimeRange times) {
        return new Range(
                times.from().getEpochSecond() - axis.step() + 1, times.to().getEpochSecond());
    }

    private static String digest(ComparisonSql sql) {
        String tables = Stream.concat(
                        Stream.of(sql.plan().target()),
                        sql.plan().feeds().stream().map(Feed::source))
                .map(TableInfo::uuid)
                .collect(joining());
        return UUID.nameUUIDFromBytes((tables + sql.tallies(Selection.EVERYTHING)).getBytes(UTF_8))
                .toString();
    }
}
