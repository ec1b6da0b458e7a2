package io.mvwatch.checks.check.kafka;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.run.NodeAccess;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.DoublePredicate;
import java.util.stream.Stream;

/**
 * Tells which of a consumer group's committed messages must have reached this node's target. Another shard in the group
 * keeps its messages to itself, and may be down just when the members are counted.
 */
final class GroupShare {
    /** The share of offsets that hold a message is known only from a sample. */
    private static final double COUNT_TOLERANCE = 0.9;

    private static final String SHARDS = """
            SELECT max(shards) AS found FROM (
                SELECT uniqExact(shard_num) AS shards FROM system.clusters GROUP BY cluster HAVING max(is_local))""";

    /**
     * Some offsets of the topics.
     *
     * @param reachedTarget whether their messages were all meant for this target, given the share of offsets that hold one
     */
    record Window(List<Span> spans, DoublePredicate reachedTarget) {}

    private record Counted(long found) {}

    private final Connection connection;
    private final TableInfo target;
    private final TopicReader reader;
    private final List<ConsumerRow> consumers;
    private final Instant able;

    /** Make it after the group's offsets have been read, so that a rebalance in between is seen. */
    GroupShare(NodeAccess node, KafkaTable table, TableInfo target, TopicReader reader) {
        connection = node.connection();
        this.target = target;
        this.reader = reader;
        consumers = rows(ConsumerRow.query(Set.of(), named(table.name())), ConsumerRow.class);
        able = Collections.max(List.of(
                Instant.ofEpochSecond(count("SELECT toUnixTimestamp(now()) - uptime() AS found")),
                node.lineage().schema().changedAt(table.name())));
    }

    /** The spans in all partitions, for a group that has this many members now. */
    Window whole(List<Span> spans, List<Span> retained, int members) {
        if (target.engineName().startsWith("Shared")) {
            return new Window(spans, density -> true);
        }
        long shards = count(SHARDS);
        if (target.isReplicated() && shards == 1) {
            long replicas = count("SELECT total_replicas AS found FROM system.replicas WHERE " + named(target.name()));
            if (members <= replicas * consumers.size()) {
                return new Window(spans, density -> !consumers.isEmpty());
            }
        }
        if (consumers.isEmpty() || members > consumers.size() || shards > 1) {
            return new Window(spans, density -> false);
        }
        return new Window(spans, density -> hasRead(consumers, since(retained, able), density));
    }

    /**
     * The part of the spans that was written while this node's consumers have held the partition without a break.
     *
     * @param rebalanceTime how long other members may go on consuming after a rebalance has begun
     */
    Window own(List<Span> spans, List<Span> retained, Duration rebalanceTime) {
        List<Span> own = new ArrayList<>();
        DoublePredicate counted = density -> true;
        for (ConsumerRow consumer : consumers) {
            long disturbed = Stream.concat(
                            Stream.of(able.getEpochSecond(), consumer.rebalancedAt()), consumer.errorTimes().stream())
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            List<Span> held = since(
                    retained.stream()
                            .filter(span -> consumer.holds(span.partition()))
                            .toList(),
                    Instant.ofEpochSecond(disturbed).plus(rebalanceTime));
            // A consumer that was made anew, as by DETACH and ATTACH, shows no time. It has then read too few messages.
            counted = counted.and(density -> hasRead(List.of(consumer), held, density));
            own.addAll(Span.common(spans, held));
        }
        return new Window(own, counted);
    }

    private static boolean hasRead(List<ConsumerRow> readers, List<Span> spans, double density) {
        return readers.stream().mapToLong(ConsumerRow::messagesRead).sum()
                >= COUNT_TOLERANCE * density * Span.length(spans);
    }

    private List<Span> since(List<Span> spans, Instant time) {
        return spans.stream()
                .map(span -> reader.since(span, time.plusSeconds(1)))
                .toList();
    }

    private static String named(TableName table) {
        return "database = " + Quoting.string(table.database()) + " AND table = " + Quoting.string(table.name());
    }

    private long count(String sql) {
        return rows(sql, Counted.class).stream().mapToLong(Counted::found).sum();
    }

    /** The report names the missing grants. */
    private <T> List<T> rows(String sql, Class<T> type) {
        try {
            return connection.rows(sql, type);
        } catch (QueryFailure failure) {
            if (failure.kind() != QueryFailure.Kind.DENIED) {
                throw failure;
            }
            return List.of();
        }
    }
}
