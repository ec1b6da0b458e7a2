package io.mvwatch.checks.compare.run;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.compare.parts.TableRange;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.query.TotalsQuery;
import io.mvwatch.checks.compare.sampling.Chunk;
import io.mvwatch.checks.compare.sampling.ChunkLayout;
import io.mvwatch.checks.compare.sampling.Sampler;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.compare.sampling.SliceTracker;
import io.mvwatch.engine.sql.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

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
        List<Slice> counted = totals.countsAllSourceRows() ? agreeingByParts(totals, slices) : List.of();
        List<Slice> unread = slices.stream()
                .filter(Predicate.not(Set.copyOf(counted)::contains))
                .toList();
        read(totals, unread);
        // An insert on its way sets two totals apart for a moment, and one more read costs less than a comparison key
        // by key.
        read(
                totals,
                unread.stream()
                        .filter(slice -> tracker.isSuspect(slice) && slice.targetRows() > 0 && goOn.getAsBoolean())
                        .toList());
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
                            List<TotalsQuery.Total> rows = rows(totals.both(batch.selection()), batch.selection());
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

    /** Parts tell only how many rows lie between their first and last key, so the slices that one spans are judged together. */
    private List<Slice> agreeingByParts(TotalsQuery totals, List<Slice> wanted) {
        TableRanges ranges = tracker.ranges();
        if (!ranges.sources().stream().allMatch(TableRange::hasExactCounts)) {
            return List.of();
        }
        boolean targetByParts = totals.countsAllTargetRows() && ranges.target().hasExactCounts();
        NavigableMap<Long, Slice> byStart = new TreeMap<>();
        tracker.slices().forEach(slice -> byStart.put(slice.range().from(), slice));
        Set<Slice> open = Set.copyOf(wanted);
        List<Range> spans = Range.joined(Stream.concat(
                                ranges.sources().stream(), targetByParts ? Stream.of(ranges.target()) : Stream.empty())
                        .flatMap(table -> table.countedRanges().stream())
                        .map(span -> new Range(
                                byStart.floorKey(span.from()),
                                byStart.floorEntry(span.to() - 1)
                                                .getValue()
                                                .range()
                                                .to()
                                        - 1))
                        .map(span -> new Range(span.from(), Math.max(span.to(), span.from() + 1)))
                        .toList())
                .stream()
                .map(span -> new Range(
                        span.from(),
                        byStart.floorEntry(span.to() - 1).getValue().range().to()))
                .filter(span ->
                        byStart.subMap(span.from(), span.to()).values().stream().anyMatch(open::contains))
                // A surplus that retention explains in one slice could make up for a loss in another.
                .filter(span ->
                        byStart.subMap(span.from(), span.to()).values().stream().allMatch(Slice::isWhole))
                .toList();
        if (spans.isEmpty()) {
            return List.of();
        }
        Selection selection = Selection.EVERYTHING.withRanges(spans);
        List<TotalsQuery.Total> actual = targetByParts ? List.of() : rows(totals.targetOnly(selection), selection);
        List<Slice> agreeing = new ArrayList<>();
        for (int index = 0; index < spans.size(); index++) {
            Range span = spans.get(index);
            long expected = ranges.sources().stream()
                    .mapToLong(source -> source.countedRowsIn(span))
                    .sum();
            if (expected
                    == (targetByParts
                            ? ranges.target().countedRowsIn(span)
                            : (long) actual.get(index).actual())) {
                byStart.subMap(span.from(), span.to()).values().stream()
                        .filter(open::contains)
                        .forEach(agreeing::add);
            }
        }
        agreeing.forEach(slice -> tracker.recordTotals(slice, Set.of(), slice.sourceRows(), slice.sourceRows()));
        return agreeing;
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

    /** One total for each range, also for those without rows. */
    private List<TotalsQuery.Total> rows(Query totals, Selection selection) {
        List<TotalsQuery.Total> rows =
                new ArrayList<>(Collections.nCopies(selection.ranges().size(), new TotalsQuery.Total(0, 0, 0, 0)));
        node.server().rows(totals, selection, TotalsQuery.Total.class).forEach(total -> rows.set(total.slice(), total));
        return rows;
    }
}
