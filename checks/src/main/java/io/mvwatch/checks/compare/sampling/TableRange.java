package io.mvwatch.checks.compare.sampling;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.compare.query.Range;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where along the axis the rows of one table lie. */
public final class TableRange {
    private final TableInfo table;
    private final List<PartRange> spans;
    private final @Nullable Instant oldestPart;
    private final Map<String, PartitionVersion> marks = new TreeMap<>();

    TableRange(TableInfo table, List<PartRange> spans, @Nullable Instant oldestPart) {
        this.table = table;
        this.spans = spans;
        this.oldestPart = oldestPart;
        for (PartRange span : spans) {
            PartName part = span.part();
            marks.merge(
                    part.partition(),
                    new PartitionVersion(
                            table.name().toString(),
                            part.partition(),
                            part.firstBlock(),
                            part.lastBlock(),
                            part.mutation(),
                            span.rows()),
                    PartitionVersion::with);
        }
    }

    public TableInfo table() {
        return table;
    }

    public long rows() {
        return spans.stream().mapToLong(PartRange::rows).sum();
    }

    /** About how many rows lie in a range; at least one if any may. */
    public long rowsIn(Range range) {
        double rows = 0;
        for (PartRange span : spans) {
            rows += span.rowsIn(range);
        }
        return rows == 0 ? 0 : Math.max(1, Math.round(rows));
    }

    /** Whether some part was written no later than the given time. */
    public boolean hasPartFrom(Instant time) {
        return oldestPart != null && !oldestPart.isAfter(time);
    }

    public boolean isMutated() {
        return marks.values().stream().anyMatch(mark -> mark.mutation() > 0);
    }

    OptionalLong first() {
        return spans().mapToLong(PartRange::first).min();
    }

    /** The last position in the partition that was written first, or that sorts first. */
    long endOfOldestPartition() {
        String oldest = spans().map(PartRange::part)
                .min(Comparator.comparingLong(PartName::firstBlock).thenComparing(PartName::partition))
                .orElseThrow()
                .partition();
        String lowest = spans().map(span -> span.part().partition())
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return spans().filter(span -> span.part().partition().equals(oldest)
                        || span.part().partition().equals(lowest))
                .mapToLong(PartRange::last)
                .max()
                .orElseThrow();
    }

    /** The spans that hold rows. */
    Stream<PartRange> spans() {
        return spans.stream().filter(span -> span.rows() > 0);
    }

    /** Whether parts may have been dropped. Block numbers start at 1, but in a replicated table anew in each partition. */
    boolean mayHaveDroppedParts() {
        boolean partsUnseen = table.kind().hasParts() && oldestPart == null;
        return (table.isReplicated() || partsUnseen)
                ? !table.partitionKey().isEmpty() || marks.values().stream().anyMatch(mark -> mark.firstBlock() > 0)
                : marks.values().stream().allMatch(mark -> mark.firstBlock() > 1);
    }

    Stream<PartitionVersion> marks(Range range) {
        return spans.stream()
                .filter(span -> span.overlaps(range))
                .map(span -> requireNonNull(marks.get(span.part().partition())))
                .distinct();
    }

    /** Whether the rows in a range may differ from what they were when the marks were taken. */
    boolean changedSince(List<PartitionVersion> earlier, Range range) {
        Map<String, PartitionVersion> before = new HashMap<>();
        earlier.stream()
                .filter(mark -> mark.table().equals(table.name().toString()))
                .forEach(mark -> before.put(mark.partition(), mark));
        for (PartRange span : spans) {
            if (span.overlaps(range)) {
                PartitionVersion mark = before.get(span.part().partition());
                if (mark == null
                        || span.part().lastBlock() > mark.lastBlock()
                        || span.part().mutation() > mark.mutation()) {
                    return true;
                }
            }
        }
        return before.values().stream().anyMatch(this::changedUnseen);
    }

    /** Changes that leave no new part behind: a drop, or rows outside of parts. */
    private boolean changedUnseen(PartitionVersion before) {
        PartitionVersion now = marks.get(before.partition());
        if (now == null || now.firstBlock() != before.firstBlock() || now.lastBlock() < before.lastBlock()) {
            return true;
        }
        boolean rowsStay = !table.kind().merges() || before.lastBlock() == 0;
        return rowsStay
                && (now.lastBlock() == before.lastBlock() ? now.rows() != before.rows() : now.rows() < before.rows());
    }
}
