package io.mvwatch.checks.compare.parts;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.Range;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What the parts and mutations of a table show of its past. A table numbers the blocks that are inserted from 1, and
 * its mutations with them, so a number that nothing accounts for belonged to a part that is gone. A replicated table
 * counts from 0 in each partition, so there a whole partition goes without a trace.
 */
public final class PartHistory {
    private static final long DAY = TimeSteps.DAY;

    private final TableInfo table;
    private final boolean visible;
    private final List<StoredPart> parts;
    private final List<Mutation> mutations;
    private final Map<String, Long> firstBlocks = new HashMap<>();
    private final long firstMissingBlock;

    /** {@code visible} is false where the parts lie on other nodes. */
    PartHistory(TableInfo table, boolean visible, List<StoredPart> parts, List<Mutation> mutations) {
        this.table = table;
        this.visible = visible;
        this.parts = parts.stream().filter(part -> part.rows() > 0).toList();
        this.mutations = mutations;
        names().forEach(part -> firstBlocks.merge(part.partition(), part.firstBlock(), Math::min));
        List<Range> taken = Range.joined(Stream.concat(
                        names().map(part -> new Range(part.firstBlock(), part.lastBlock() + 1)),
                        // A lightweight UPDATE takes a number too, which shows only as the data version of parts.
                        Stream.of(Stream.of(0L), mutationBlocks(), names().map(PartName::mutation))
                                .flatMap(blocks -> blocks)
                                .map(block -> new Range(block, block + 1)))
                .toList());
        firstMissingBlock = taken.size() == 1 || table.isReplicated()
                ? Long.MAX_VALUE
                : taken.get(0).to();
    }

    /** Reads the parts and mutations of a table that this node stores. */
    public static PartHistory read(Connection connection, TableInfo table) {
        return of(connection, table, StoredPart.read(connection, table, null, null));
    }

    static PartHistory of(Connection connection, TableInfo table, List<StoredPart> parts) {
        PartHistory unmutated = new PartHistory(table, true, parts, List.of());
        boolean mayBeMutated = unmutated.lostParts()
                || unmutated.parts.isEmpty()
                || unmutated.names().anyMatch(part -> part.mutation() > 0);
        return mayBeMutated ? new PartHistory(table, true, parts, Mutation.of(connection, table.name())) : unmutated;
    }

    /** Those that can have touched rows, newest first. */
    public List<Mutation> mutations() {
        long firstBlock = Math.min(
                firstMissingBlock,
                firstBlocks.values().stream().min(Comparator.naturalOrder()).orElse(0L));
        return mutations.stream()
                .filter(mutation ->
                        table.isReplicated() || mutation.blocks().stream().anyMatch(block -> block > firstBlock))
                .toList();
    }

    /** Whether parts are known to be gone: dropped, truncated, expired or emptied by a DELETE. */
    public boolean lostParts() {
        return table.isReplicated()
                ? firstBlocks.values().stream().anyMatch(block -> block > 0)
                : firstMissingBlock != Long.MAX_VALUE;
    }

    /** Whether a partition can have been dropped without leaving a missing block number behind. */
    public boolean canLosePartsUnseen() {
        if (!table.kind().hasParts() || table.partitionKey().isEmpty()) {
            return false;
        }
        // A merged part spans the numbers of other partitions. They hide a dropped one only if it was not written
        // first.
        List<Long> inOrder = List.copyOf(new TreeMap<>(firstBlocks).values());
        return !visible
                || table.isReplicated()
                || (names().anyMatch(part -> part.lastBlock() - part.firstBlock() > 1)
                        && !inOrder.equals(inOrder.stream().sorted().toList()));
    }

    /** Whether a partition's first part came after some that are gone, so that it may have been dropped and written again. */
    boolean mayBeRefilled(String partition) {
        return firstBlock(partition) > (table.isReplicated() ? 0 : firstMissingBlock);
    }

    /** Whether parts that were written before the first of a partition are gone. */
    public boolean lostPartsBefore(String partition) {
        return firstBlock(partition) > firstMissingBlock;
    }

    long firstBlock(String partition) {
        return firstBlocks.getOrDefault(partition, 0L);
    }

    /**
     * Whether the TTL is shown not to have deleted anything yet. It works by dropping parts and by merging them, and
     * leaves rows that are about to expire unless nothing was written for longer than the table's whole history.
     *
     * @param followsParts whether expired rows would have had parts of their own, as they do when the TTL follows the
     *     partition key or the time of the insert, or else would have raised the level of theirs
     */
    public boolean nothingExpired(Instant now, boolean followsParts) {
        LongSummaryStatistics expiries = parts.stream()
                .flatMapToLong(part -> LongStream.of(part.firstExpiry(), part.lastExpiry()))
                .summaryStatistics();
        boolean unmerged = names().allMatch(part -> part.level() == 0 && part.mutation() == 0);
        long left = expiries.getMin() - now.getEpochSecond();
        return !parts.isEmpty()
                && !lostParts()
                && !canLosePartsUnseen()
                && (unmerged
                        ? left > ComparisonQuery.TTL_MARGIN_SECONDS
                        : followsParts && left > Math.max(DAY, expiries.getMax() - expiries.getMin()));
    }

    /** Whether every part has one block, and the level that an insert gives it when it merges the block's rows. */
    public boolean isMergedOnlyOnInsert() {
        return table.kind().merges()
                && names().allMatch(part ->
                        part.firstBlock() == part.lastBlock() && part.level() == 1 && part.mutation() == 0);
    }

    /** The rows of the oldest part among those that were written no later than the given time. */
    public OptionalLong firstRowsBy(Instant time) {
        return parts.stream()
                .filter(part -> part.modifiedAt() <= time.getEpochSecond())
                .min(Comparator.comparingLong(part -> part.parsed().firstBlock()))
                .stream()
                .mapToLong(StoredPart::rows)
                .findFirst();
    }

    /** Whether every part is as its insert wrote it, and none is gone. A TTL works only by merges and drops. */
    public boolean isAsInserted() {
        return visible
                && !parts.isEmpty()
                && !lostParts()
                && !canLosePartsUnseen()
                && names().allMatch(part -> part.level() == 0 && part.mutation() == 0);
    }

    /** Whether some part was written under a TTL that deletes rows. */
    public boolean hasExpiryBounds() {
        return parts.stream().anyMatch(part -> part.firstExpiry() > 0);
    }

    /** Whether the TTL deletes a row of some part before the given time. */
    public boolean expiresBefore(Instant time) {
        return parts.stream().anyMatch(part -> part.firstExpiry() > 0 && part.firstExpiry() < time.getEpochSecond());
    }

    /** Whether an insert, a merge or a mutation has written a part after the given time. */
    public boolean hasPartAfter(Instant time) {
        return parts.stream().anyMatch(part -> part.modifiedAt() > time.getEpochSecond());
    }

    /** Whether an insert has written a part after the given time that no merge has taken yet. */
    public boolean hasInsertAfter(Instant time) {
        return parts.stream()
                .anyMatch(part -> part.modifiedAt() > time.getEpochSecond()
                        && part.parsed().firstBlock() == part.parsed().lastBlock()
                        && part.parsed().mutation() == 0
                        && part.parsed().level() <= (table.kind().merges() ? 1 : 0));
    }

    /** Whether the table may have been written more than once. */
    public boolean mayHaveChanged() {
        long firstBlock = table.isReplicated() ? 0 : 1;
        return names().anyMatch(part -> part.mutation() > 0 || part.lastBlock() > firstBlock);
    }

    /** Those that a lightweight DELETE hides are among them. */
    public long rows() {
        return parts.stream().mapToLong(StoredPart::rows).sum();
    }

    /** Whether a query sees just as many rows as the parts hold. */
    public boolean countsAreExact() {
        return visible
                && table.kind().hasParts()
                && parts.stream()
                        .noneMatch(part -> part.hasDeletes() || part.parsed().isPatch());
    }

    List<StoredPart> parts() {
        return parts;
    }

    private Stream<PartName> names() {
        return parts.stream().map(StoredPart::parsed);
    }

    private Stream<Long> mutationBlocks() {
        return mutations.stream().flatMap(mutation -> mutation.blocks().stream());
    }
}
