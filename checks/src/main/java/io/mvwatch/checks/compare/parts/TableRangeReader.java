package io.mvwatch.checks.compare.parts;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.TableName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a table's rows lie, from what ClickHouse keeps about its parts or else by reading the time column, once
 * for each part. It follows parts through merges, so that a merge makes no day look new.
 */
public final class TableRangeReader {
    private record Subject(TableName table, Expression position) {}

    private record Known(String uuid, Map<String, List<PartRange>> byPart) {}

    private final Connection connection;
    private final Map<Subject, Known> known = new ConcurrentHashMap<>();

    public TableRangeReader(Connection connection) {
        this.connection = connection;
    }

    /** Forgets the tables that are gone. */
    public void retain(Schema schema) {
        known.keySet().removeIf(subject -> schema.table(subject.table()).isEmpty());
    }

    /**
     * @param key the time key as an expression over this table
     * @param budget a table with more rows than this is not read whole if that can be avoided
     */
    TableRange read(
            TableInfo table, Lineage lineage, @Nullable TimeKey timeKey, @Nullable Expression key, long budget) {
        PartScanner scanner = new PartScanner(
                connection, table, timeKey, key, lineage.schema().now());
        Subject subject = new Subject(table.name(), scanner.position());
        Map<String, List<PartRange>> earlier = Optional.ofNullable(known.get(subject))
                .filter(found -> found.uuid().equals(table.uuid()))
                .map(Known::byPart)
                .orElse(Map.of());
        TableKind kind =
                lineage.schema().table(table.name()).map(TableInfo::kind).orElse(TableKind.OTHER);
        Map<String, List<PartRange>> byPart;
        PartHistory history;
        if (kind.hasParts()) {
            List<StoredPart> parts = StoredPart.read(connection, table, timeKey, key);
            history = PartHistory.of(connection, table, parts);
            byPart = locate(scanner, history.parts(), earlier, budget);
        } else {
            history = kind == TableKind.BUFFER && table.kind().hasParts()
                    ? PartHistory.read(
                            connection,
                            lineage.schema().table(lineage.local(table.name())).orElseThrow())
                    : new PartHistory(table, false, List.of(), List.of());
            byPart = Map.of("", scanner.days(earlier.getOrDefault("", List.of())));
        }
        known.put(subject, new Known(table.uuid(), byPart));
        return new TableRange(
                table, byPart.values().stream().flatMap(List::stream).toList(), history);
    }

    private Map<String, List<PartRange>> locate(
            PartScanner scanner, List<StoredPart> parts, Map<String, List<PartRange>> earlier, long budget) {
        Map<String, List<PartRange>> byPart = new HashMap<>();
        Map<String, List<PartRange>> before = earlier.values().stream()
                .flatMap(List::stream)
                .collect(groupingBy(range -> range.part().partition()));
        Set<String> unread = new TreeSet<>();
        long allowance = parts.stream().mapToLong(StoredPart::rows).sum() <= budget ? budget : budget / 8;
        // Where inserts go, exact counts by day are worth one read: they tell later which days a merged part has
        // changed in.
        String written = earlier.isEmpty()
                ? ""
                : parts.stream()
                        .max(Comparator.comparingLong(StoredPart::modifiedAt).thenComparing(StoredPart::name))
                        .map(part -> part.parsed().partition())
                        .orElse("");
        boolean mustCount = false;
        for (StoredPart part : parts) {
            PartName name = part.parsed();
            List<PartRange> merged = before.getOrDefault(name.partition(), List.of()).stream()
                    .filter(range -> name.mergedFrom(range.part()))
                    .toList();
            boolean counts = name.partition().equals(written)
                    && scanner.key() != null
                    && scanner.weight().isPresent()
                    && (!part.bounded() || scanner.cell(part.firstPosition()) != scanner.cell(part.lastPosition()))
                    && !scanner.table().partitionKey().isEmpty();
            List<PartRange> ranges = Optional.ofNullable(earlier.get(part.name()))
                    .or(() -> inherited(scanner, part, merged, budget / 8))
                    .filter(found -> !counts
                            || found.stream().allMatch(range -> range.weight().isPresent()))
                    .orElse(null);
            if (ranges != null) {
                byPart.put(part.name(), ranges);
            } else if (name.isPatch()) {
                byPart.put(
                        part.name(),
                        List.of(new PartRange(
                                name, Long.MIN_VALUE, Long.MAX_VALUE, 1, 0, OptionalLong.empty(), name.lastBlock())));
            } else if (scanner.key() == null || (part.rows() > allowance && part.bounded() && !counts)) {
                byPart.put(
                        part.name(),
                        List.of(new PartRange(
                                name,
                                part.firstPosition(),
                                part.lastPosition(),
                                scanner.step(),
                                part.rows(),
                                OptionalLong.empty(),
                                name.lastBlock())));
            } else {
                allowance -= part.rows();
                mustCount |= counts;
                unread.add(name.partition());
            }
        }
        if (!unread.isEmpty()) {
            List<String> done = byPart.keySet().stream()
                    .filter(part -> unread.contains(PartName.parse(part).partition()))
                    .toList();
            Optional<Map<String, List<PartRange>>> estimated =
                    allowance < 0 && !mustCount ? fromIndex(scanner, List.copyOf(byPart.keySet())) : Optional.empty();
            estimated
                    .orElseGet(() -> scanner.partsExcept(unread, done))
                    .forEach((part, ranges) -> byPart.put(
                            part,
                            dated(
                                    scanner,
                                    ranges,
                                    before.getOrDefault(PartName.parse(part).partition(), List.of()))));
        }
        return byPart;
    }

    /** What is known of the parts that a merge has taken, and what it has taken besides. */
    private static Optional<List<PartRange>> inherited(
            PartScanner scanner, StoredPart part, List<PartRange> merged, long smallPart) {
        PartName name = part.parsed();
        TableInfo table = scanner.table();
        if (merged.isEmpty()
                || merged.stream()
                                .mapToLong(range -> range.part().firstBlock())
                                .min()
                                .orElseThrow()
                        != name.firstBlock()) {
            return Optional.empty();
        }
        boolean allSeen = merged.stream().anyMatch(range -> range.part().lastBlock() == name.lastBlock());
        long rows = merged.stream().mapToLong(PartRange::rows).sum();
        boolean counted = merged.stream().allMatch(range -> range.weight().isPresent());
        if (allSeen
                && (table.kind().merges()
                        ? part.rows() > smallPart && table.expiries().isEmpty() && !table.isReplicated()
                        : rows == part.rows())) {
            return Optional.of(coalesced(
                    scanner, merged.stream().map(range -> range.in(name)).toList()));
        }
        if (!counted
                || table.kind().merges()
                || part.rows() <= smallPart
                || scanner.timeKey() == null
                || !scanner.timeKey().isInstant()) {
            return Optional.empty();
        }
        // New rows are mostly recent. If the newest day accounts for them all, the others need not be read.
        long newest =
                scanner.cell(merged.stream().mapToLong(PartRange::last).max().orElseThrow());
        List<PartRange> ranges = Stream.concat(
                        merged.stream().filter(range -> range.last() < newest).map(range -> range.in(name)),
                        dated(scanner, scanner.partFrom(part.name(), newest), merged).stream())
                .toList();
        return Optional.of(coalesced(scanner, ranges))
                .filter(all -> all.stream().mapToLong(PartRange::rows).sum() == part.rows());
    }

    /** A day that weighs what it did in the parts before the merge has not changed since they did. */
    private static List<PartRange> dated(PartScanner scanner, List<PartRange> ranges, List<PartRange> before) {
        if (ranges.isEmpty()) {
            return ranges;
        }
        List<PartRange> merged = before.stream()
                .filter(range -> ranges.get(0).part().mergedFrom(range.part()))
                .toList();
        if (merged.stream().anyMatch(range -> range.weight().isEmpty())) {
            return ranges;
        }
        Map<Long, PartRange> byCell =
                merged.stream().collect(toMap(range -> scanner.cell(range.first()), range -> range, PartRange::plus));
        return ranges.stream()
                .map(range -> Optional.ofNullable(byCell.get(scanner.cell(range.first())))
                        .filter(old -> old.weight().equals(range.weight()))
                        .map(old -> range.unchangedSince(old.changedAt()))
                        .orElse(range))
                .toList();
    }

    private static List<PartRange> coalesced(PartScanner scanner, List<PartRange> ranges) {
        return List.copyOf(ranges.stream()
                .collect(toMap(
                        range -> List.of(scanner.cell(range.first()), scanner.cell(range.last())),
                        range -> range,
                        PartRange::plus))
                .values());
    }

    private static Optional<Map<String, List<PartRange>>> fromIndex(PartScanner scanner, List<String> known) {

        // Without adaptive granularity a part has no final mark, so nothing tells where its last granule ends.
        boolean endsWithMark = Optional.ofNullable(scanner.table().engine())
                .flatMap(engine -> engine.setting("index_granularity_bytes"))
                .filter(Literal.of(0)::equals)
                .isEmpty();
        if (!endsWithMark || !scanner.table().isSortedBy(requireNonNull(scanner.key()))) {
            return Optional.empty();
        }
        try {
            return Optional.of(scanner.indexesExcept(known));
        } catch (QueryFailure failure) {
            if (failure.kind() != QueryFailure.Kind.DENIED) {
                throw failure;
            }
            return Optional.empty();
        }
    }
}
