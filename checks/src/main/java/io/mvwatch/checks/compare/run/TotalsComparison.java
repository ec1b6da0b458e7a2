package io.mvwatch.checks.compare.run;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.TotalsQuery;
import io.mvwatch.checks.compare.sampling.Chunk;
import io.mvwatch.checks.compare.sampling.ChunkLayout;
import io.mvwatch.checks.compare.sampling.Sampler;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.compare.sampling.SliceTracker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Compares the totals of slices on the server, from the row counts of the parts where those suffice. */
final class TotalsComparison {
    private final NodeAccess node;
    private final ComparisonQuery query;
    private final SliceTracker tracker;
    private final BooleanSupplier goOn;

    TotalsComparison(NodeAccess node, ComparisonQuery query, SliceTracker tracker, BooleanSupplier goOn) {
        this.node = node;
        this.query = query;
        this.tracker = tracker;
        this.goOn = goOn;
    }

    void compare(List<Slice> slices) {
        TotalsQuery totals = TotalsQuery.of(query.plan()).orElse(null);
        if (totals == null) {
            compareKeys(slices);
            return;
        }
        PartCounts parts = new PartCounts(node, totals, tracker);
        Set<Slice> wanted = Set.copyOf(slices);
        List<PartCounts.Span> agreeing = parts.agreeing(wanted);
        Set<Slice> counted = Sets.difference(
                slicesOf(agreeing, wanted), slicesOf(parts.unprovenByDay(agreeing, wanted, goOn), wanted));
        counted.forEach(slice -> tracker.recordTotals(slice, Set.of(), slice.sourceRows(), slice.sourceRows()));
        read(totals, slices.stream().filter(Predicate.not(counted::contains)).toList());
        // An insert on its way sets two totals apart for a moment, and one more read costs less than a comparison key
        // by key.
        read(
                totals,
                slices.stream()
                        .filter(slice -> tracker.isSuspect(slice) && slice.targetRows() > 0 && goOn.getAsBoolean())
                        .toList());
    }

    private static Set<Slice> slicesOf(List<PartCounts.Span> spans, Set<Slice> wanted) {
        return spans.stream()
                .flatMap(span -> span.slices().stream())
                .filter(wanted::contains)
                .collect(toSet());
    }

    private void read(TotalsQuery totals, List<Slice> slices) {
        Map<Slice, List<TotalsQuery.Total>> found = new HashMap<>();
        List<Chunk> chunks = slices.stream()
                .flatMap(slice -> ChunkLayout.byTime(slice, query.plan(), Sampler.ROWS_ON_SERVER).chunks().stream())
                .toList();
        new BatchRunner(chunk -> 0, 1, false)
                .run(
                        chunks,
                        batch -> {
                            List<TotalsQuery.Total> rows =
                                    TotalsQuery.read(node.server(), totals.both(batch.selection()), batch.selection());
                            for (int index = 0; index < batch.chunks().size(); index++) {
                                Chunk chunk = batch.chunks().get(index);
                                List<TotalsQuery.Total> ofSlice =
                                        found.computeIfAbsent(chunk.slice(), unused -> new ArrayList<>());
                                ofSlice.add(rows.get(index));
                                if (ofSlice.size() == chunk.steps()) {
                                    record(totals, chunk.slice(), ofSlice);
                                }
                            }
                        },
                        goOn,
                        share -> {});
    }

    private void record(TotalsQuery totals, Slice slice, List<TotalsQuery.Total> found) {
        Set<DifferenceKind> differences = found.stream()
                .filter(total -> total.order() != 0)
                .map(total -> !totals.grows()
                        ? DifferenceKind.VALUES
                        : total.order() > 0 ? DifferenceKind.LACKS : DifferenceKind.EXCEEDS)
                .collect(toSet());
        tracker.recordTotals(
                slice,
                differences,
                totals.countsRows()
                        ? (long) found.stream()
                                .mapToDouble(TotalsQuery.Total::expected)
                                .sum()
                        : 0,
                totals.countsRows()
                        ? (long) found.stream()
                                .mapToDouble(TotalsQuery.Total::actual)
                                .sum()
                        : 0);
    }

    /** Where nothing adds up, the keys stand in for totals, with their versions or one of their values. */
    private void compareKeys(List<Slice> slices) {
        AuditPlan plan = query.plan().withComparison(query.plan().comparison().reduced());
        Comparer comparer = new Comparer(query.withPlan(plan), node.server());
        Map<Slice, ComparisonCounts> found = new HashMap<>();
        Map<Slice, Double> done = new HashMap<>();
        long keyLimit = node.keysOnServer(tracker.ranges());
        List<Chunk> chunks = slices.stream()
                .flatMap(slice -> ChunkLayout.of(slice, plan, Sampler.ROWS_ON_SERVER, keyLimit).chunks().stream())
                .toList();
        BatchRunner.comparing(plan, keyLimit)
                .run(
                        chunks,
                        batch -> {
                            List<ComparisonCounts> counts = comparer.counts(batch.selection());
                            for (int index = 0; index < counts.size(); index++) {
                                Chunk chunk = batch.chunks().get(index);
                                ComparisonCounts soFar =
                                        found.merge(chunk.slice(), counts.get(index), ComparisonCounts::plus);
                                if (done.merge(
                                                chunk.slice(),
                                                (double) chunk.bucket().of()
                                                        / batch.bucket().of(),
                                                Double::sum)
                                        >= chunk.steps()) {
                                    tracker.recordTotals(
                                            chunk.slice(),
                                            Set.copyOf(soFar.differences().keySet()),
                                            soFar.expectedRows(),
                                            soFar.actualRows());
                                }
                            }
                        },
                        goOn,
                        share -> {});
    }
}
