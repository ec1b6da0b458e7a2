package io.mvwatch.checks.compare.parts;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.compare.query.Range;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Where along the time key the rows of one table lie. */
public final class TableRange {
    private final TableInfo table;
    private final List<PartRange> ranges;
    private final PartHistory history;
    private final Map<String, PartitionVersion> versions = new TreeMap<>();
    private final Map<PartName, Long> rowsOfParts = new HashMap<>();

    TableRange(TableInfo table, List<PartRange> ranges, PartHistory history) {
        this.table = table;
        this.ranges = ranges;
        this.history = history;
        history.parts().forEach(part -> rowsOfParts.put(part.parsed(), part.rows()));
        for (PartRange range : ranges) {
            PartName part = range.part();
            versions.merge(
                    part.partition(),
                    new PartitionVersion(
                            table.name().toString(),
                            part.partition(),
                            part.firstBlock(),
                            part.lastBlock(),
                            part.mutation(),
                            range.rows()),
                    PartitionVersion::with);
        }
    }

    public TableInfo table() {
        return table;
    }

    public PartHistory history() {
        return history;
    }

    public long rows() {
        return ranges.stream().mapToLong(PartRange::rows).sum();
    }

    /** About how many rows lie in a range; at least one if any may. */
    public long rowsIn(Range range) {
        double rows = 0;
        for (PartRange part : ranges) {
            rows += part.rowsIn(range);
        }
        return rows == 0 ? 0 : Math.max(1, Math.round(rows));
    }

    /** From the first to the last position of each stretch that holds rows. */
    public Stream<Range> occupied() {
        return held().map(part -> new Range(part.first(), part.last() + 1));
    }

    /** The stretches within which only the number of rows as a whole is known: one for each part or counted day. */
    public List<Range> countedRanges() {
        return counted().stream()
                .map(part -> new Range(part.first(), part.last() + 1))
                .toList();
    }

    /** The rows of the {@link #countedRanges} that lie wholly in a range, by the parts' own row counts. */
    public long countedRowsIn(Range range) {
        return counted().stream()
                .filter(part -> part.liesIn(range))
                .mapToLong(PartRange::rows)
                .sum();
    }

    /** Whether {@link #countedRowsIn} is what a query would count, whatever merges do meanwhile. */
    public boolean hasExactCounts() {
        return history.countsAreExact()
                && !table.kind().merges()
                && held().allMatch(part -> rowsOfParts.containsKey(part.part()))
                && held().map(PartRange::part).distinct().count() == rowsOfParts.size();
    }

    public OptionalLong first() {
        return held().mapToLong(PartRange::first).min();
    }

    /** The id of a partition that holds a position. */
    public String partitionAt(long position) {
        return held().filter(part -> part.overlaps(new Range(position, position + 1)))
                .map(part -> part.part().partition())
                .findFirst()
                .orElse("");
    }

    /** The last position before another that may hold a row. */
    public OptionalLong lastBefore(long position) {
        return held().filter(part -> part.first() < position)
                .mapToLong(part -> Math.min(part.last(), position - 1))
                .max();
    }

    /** The last position in the partition that was written first, or that sorts first. */
    public long endOfOldestPartition() {
        String oldest = held().map(PartRange::part)
                .min(Comparator.comparingLong(PartName::firstBlock).thenComparing(PartName::partition))
                .orElseThrow()
                .partition();
        String lowest = held().map(part -> part.part().partition())
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return held().filter(part ->
                        Set.copyOf(List.of(oldest, lowest)).contains(part.part().partition()))
                .mapToLong(PartRange::last)
                .max()
                .orElseThrow();
    }

    /**
     * The first position of the oldest partition that has surely been there since its time. One before it was written
     * out of turn and after others were dropped, so it may hold only the late rows of a partition that was dropped.
     */
    public OptionalLong firstUnbroken() {
        Map<String, Long> starts = held().collect(toMap(part -> part.part().partition(), PartRange::first, Math::min));
        List<String> inOrder = starts.keySet().stream()
                .sorted(Comparator.comparing(starts::get))
                .toList();
        for (int index = 0; index < inOrder.size(); index++) {
            String partition = inOrder.get(index);
            long start = requireNonNull(starts.get(partition));
            boolean outOfTurn = table.isReplicated()
                    ? history.mayBeRefilled(partition)
                            || (index + 1 < inOrder.size()
                                    && rowsIn(Range.before(requireNonNull(starts.get(inOrder.get(index + 1))))) * 1_000
                                            < rows())
                    : history.mayBeRefilled(partition)
                            && inOrder.stream()
                                    .skip(index + 1L)
                                    .anyMatch(later -> history.firstBlock(later) < history.firstBlock(partition));
            if (!outOfTurn) {
                return OptionalLong.of(start);
            }
        }
        return held().mapToLong(part -> part.last() + 1).max();
    }

    /** The stretches that hold rows of a part which was written after the given time. */
    public List<Range> writtenAfter(Instant time) {
        Set<PartName> older = history.parts().stream()
                .filter(part -> part.modifiedAt() <= time.getEpochSecond())
                .map(StoredPart::parsed)
                .collect(toSet());
        return Range.joined(ranges.stream()
                .filter(part -> !older.contains(part.part()))
                .map(part -> new Range(part.first(), Math.max(part.last(), part.last() + 1)))
                .toList());
    }

    /** The rows in each stretch of one width, by the stretch's number. */
    public void addRowsByWidth(long width, Map<Long, Double> rows) {
        held().forEach(part -> {
            for (long cell = Math.floorDiv(part.first(), width); cell <= Math.floorDiv(part.last(), width); cell++) {
                rows.merge(cell, part.rowsIn(new Range(cell * width, (cell + 1) * width)), Double::sum);
            }
        });
    }

    Stream<PartitionVersion> versions(Range range) {
        return ranges.stream()
                .filter(part -> part.overlaps(range))
                .map(part -> requireNonNull(versions.get(part.part().partition())))
                .distinct();
    }

    /** Whether the rows in a range may differ from what they were when the versions were taken. */
    boolean changedSince(List<PartitionVersion> earlier, Range range) {
        Map<String, PartitionVersion> before = new HashMap<>();
        earlier.stream()
                .filter(version -> version.table().equals(table.name().toString()))
                .forEach(version -> before.put(version.partition(), version));
        for (PartRange part : ranges) {
            if (part.overlaps(range)) {
                PartitionVersion version = before.get(part.part().partition());
                if (version == null
                        || part.changedAt() > version.lastBlock()
                        || part.part().mutation() > version.mutation()) {
                    return true;
                }
            }
        }
        return before.values().stream().anyMatch(this::changedUnseen);
    }

    /** Changes that leave no new part behind: a drop, or rows outside of parts. */
    private boolean changedUnseen(PartitionVersion before) {
        PartitionVersion now = versions.get(before.partition());
        if (now == null || now.firstBlock() != before.firstBlock() || now.lastBlock() < before.lastBlock()) {
            return true;
        }
        boolean rowsStay = !table.kind().merges() || before.lastBlock() == 0;
        return rowsStay
                && (now.lastBlock() == before.lastBlock() ? now.rows() != before.rows() : now.rows() < before.rows());
    }

    private Stream<PartRange> held() {
        return ranges.stream().filter(part -> part.rows() > 0);
    }

    /** A part whose days were only estimated counts as one stretch. */
    private List<PartRange> counted() {
        List<PartRange> counted = new ArrayList<>();
        held().collect(groupingBy(PartRange::part)).forEach((name, stretches) -> {
            if (stretches.stream().allMatch(part -> part.weight().isPresent())) {
                counted.addAll(stretches);
            } else {
                PartRange whole = stretches.stream().reduce(PartRange::plus).orElseThrow();
                counted.add(new PartRange(
                        name,
                        whole.first(),
                        whole.last(),
                        whole.step(),
                        rowsOfParts.getOrDefault(name, 0L),
                        OptionalLong.empty(),
                        whole.changedAt()));
            }
        });
        return counted;
    }
}
