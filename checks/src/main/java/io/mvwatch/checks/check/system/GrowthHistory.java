package io.mvwatch.checks.check.system;

import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * How a target has grown beside its sources, interval by interval.
 *
 * @param mark the sizes at the start of the current interval
 * @param usual the growth in the latest intervals that were in line with those before them
 * @param odd the growth in the latest intervals, for as long as none of them was
 */
public record GrowthHistory(Instant markedAt, Sizes mark, List<Sizes> usual, List<Sizes> odd) {
    /** A day of hours, so that quiet nights are part of what is usual. */
    private static final int ENOUGH = 24;

    private static final int KEPT = 48;
    private static final int CONFIRMED = 2;
    private static final int FACTOR = 3;
    private static final long FEWEST_SOURCE_ROWS = 1_000;

    /** Sizes, or their growth. */
    public record Sizes(long sourceRows, long rows, long bytes) {}

    static GrowthHistory start(Instant now, Sizes sizes) {
        return new GrowthHistory(now, sizes, List.of(), List.of());
    }

    GrowthHistory after(Instant now, Sizes sizes, Duration interval) {
        if (now.isBefore(markedAt.plus(interval))) {
            return this;
        }
        Sizes growth = new Sizes(
                sizes.sourceRows() - mark.sourceRows(), sizes.rows() - mark.rows(), sizes.bytes() - mark.bytes());
        if (growth.sourceRows() < FEWEST_SOURCE_ROWS) {
            return new GrowthHistory(now, sizes, usual, List.of());
        }
        // A merge or TTL that shrinks the target hides what it gained.
        if (growth.rows() < 0 || growth.bytes() < 0) {
            return new GrowthHistory(now, sizes, appended(usual, new Sizes(growth.sourceRows(), 0, 0)), List.of());
        }
        if (usual.size() < ENOUGH || !(departs(growth, Sizes::rows) || departs(growth, Sizes::bytes))) {
            return new GrowthHistory(now, sizes, appended(usual, growth), List.of());
        }
        List<Sizes> run = appended(odd, growth);
        return run.size() < ENOUGH
                ? new GrowthHistory(now, sizes, usual, run)
                : new GrowthHistory(now, sizes, run, List.of());
    }

    Optional<Finding> anomaly(String target) {
        if (odd.size() < CONFIRMED) {
            return Optional.empty();
        }
        Sizes latest = odd.get(odd.size() - 1);
        boolean inRows = departs(latest, Sizes::rows);
        ToLongFunction<Sizes> size = inRows ? Sizes::rows : Sizes::bytes;
        DoubleSummaryStatistics before = ratios(size);
        double ratio = ratio(latest, size);
        return Optional.of(
                Finding.of(
                                FindingCode.GROWTH_ANOMALY,
                                Severity.WARNING,
                                "growth",
                                String.format(
                                        Locale.ROOT,
                                        "%s now gains %,.1f %s for each 1,000 source rows, where it used to gain %,.1f to %,.1f.",
                                        target,
                                        1_000 * ratio,
                                        inRows ? "rows" : "bytes",
                                        1_000 * before.getMin(),
                                        1_000 * before.getMax()),
                                "Look for a change in the source's data, and run a full audit of the view.")
                        .withCause(
                                ratio > before.getMax()
                                        ? "A key probably has far more values than before, a join multiplies rows, or something else writes the target."
                                        : "A filter or join probably drops more rows than before, or the view misses inserts."));
    }

    /** Both the ratio and the amount must leave their range: a rollup gains as many rows from a quiet hour as from a busy one. */
    private boolean departs(Sizes growth, ToLongFunction<Sizes> size) {
        DoubleSummaryStatistics ratios = ratios(size);
        LongSummaryStatistics amounts = usual.stream().mapToLong(size).summaryStatistics();
        double ratio = ratio(growth, size);
        long amount = size.applyAsLong(growth);
        return (ratios.getMax() > 0 && ratio > ratios.getMax() * FACTOR && amount > amounts.getMax() * 2)
                || (ratio < ratios.getMin() / FACTOR && amount < amounts.getMin() / 2.0);
    }

    private DoubleSummaryStatistics ratios(ToLongFunction<Sizes> size) {
        return usual.stream().mapToDouble(growth -> ratio(growth, size)).summaryStatistics();
    }

    private static double ratio(Sizes growth, ToLongFunction<Sizes> size) {
        return size.applyAsLong(growth) / (double) growth.sourceRows();
    }

    private static List<Sizes> appended(List<Sizes> list, Sizes latest) {
        return Stream.concat(list.stream().skip(Math.max(0, list.size() + 1 - KEPT)), Stream.of(latest))
                .toList();
    }
}
