package io.mvwatch.checks.check.kafka;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.check.CheckResult;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.recheck.MismatchRecheck;
import io.mvwatch.checks.compare.run.ComparisonOptions;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.compare.run.NodeAccess;
import io.mvwatch.checks.finding.ConsumerState;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Checks a Kafka view by replaying the latest committed messages of its topics on the reference engine. */
public record TopicReplay(NodeAccess node, Planner planner, KafkaOptions options, ComparisonOptions depth) {
    private static final long USUAL_MESSAGES = 100_000;
    private static final int MOST_UNPARSED = 1_000;

    public static boolean readsKafka(MaterializedView view, Lineage lineage) {
        return !view.refreshable()
                && !view.detached()
                && lineage.source(view).filter(KafkaTable::isKafka).isPresent();
    }

    /**
     * Replays the view, and compares the result with its target. Without access to the brokers it does not apply.
     *
     * @param consumer the state of the view's Kafka table on this node
     * @throws CannotCompare if the view cannot be replayed, or the broker cannot be read
     */
    public CheckResult run(MaterializedView view, @Nullable ConsumerState consumer) {
        KafkaTable table = KafkaTable.of(node.lineage().source(view).orElseThrow());
        if (table.hasMacros() && !options.brokers().isEmpty()) {
            table = table.withMacros(Macros.byName(node.connection().rows(Macros.QUERY, Macros.Macro.class)));
        }
        BrokerAccess access = options.accessTo(table).orElse(null);
        if (access == null) {
            return CheckResult.NOT_APPLICABLE;
        }
        if (depth.method() == MethodChoice.SERVER) {
            throw new CannotCompare(
                    ReasonCode.UNSUPPORTED,
                    "a Kafka topic can only be replayed, not read again by the server",
                    "Audit with --method auto.");
        }
        if (table.group().isEmpty() || table.usesKeeper()) {
            throw new CannotCompare(
                    ReasonCode.UNSUPPORTED, "its Kafka table's offsets are not in a consumer group that its DDL names");
        }
        ComparisonQuery sql = new ComparisonQuery(planner.planQueue(view), depth.tolerance());
        try (Broker broker = new Broker(access);
                TopicReader reader = new TopicReader(access)) {
            List<Position> positions = broker.positions(table);
            if (positions.isEmpty()) {
                throw new CannotCompare(ReasonCode.NO_ROWS, "its consumer group has committed nothing yet");
            }
            boolean shared = consumer == null || broker.members(table) > consumer.consumers();
            return new Attempt(this, view, table, sql, reader, shared).run(reader.committed(positions));
        } catch (BrokerFailure failure) {
            throw new CannotCompare(ReasonCode.ERROR, failure.getMessage());
        }
    }

    /** {@code shared} is whether other servers consume in the same group, so that some messages rightly went elsewhere. */
    private record Attempt(
            TopicReplay replay,
            MaterializedView view,
            KafkaTable table,
            ComparisonQuery sql,
            TopicReader reader,
            boolean shared) {
        CheckResult run(List<TopicReader.Span> retained) {
            ComparisonOptions depth = replay.depth();
            long each = Math.max(
                    1, (depth.full() ? Integer.MAX_VALUE : Math.min(depth.budget(), USUAL_MESSAGES)) / retained.size());
            List<TopicReader.Span> latest = retained.stream()
                    .map(span -> span.startingAt(span.to() - each))
                    .toList();
            long total = retained.stream().mapToLong(TopicReader.Span::length).sum();
            StoredOffsets offsets = StoredOffsets.of(
                            sql.plan(),
                            table,
                            replay.node().lineage().writers(view.target()).size())
                    .orElse(null);
            if (offsets != null) {
                Map<TopicPartition, Long> first =
                        offsets.firstOffsets(replay.node().connection(), view.target(), latest);
                return compare(
                        latest.stream()
                                .map(span -> Optional.ofNullable(first.get(span.partition()))
                                        .map(span::startingAt)
                                        .orElseGet(() -> sinceView(span)))
                                .toList(),
                        offsets,
                        total);
            }
            // Messages from before the view may have gone to others; they can show agreement, but prove no loss.
            CheckResult all = compare(latest, null, total);
            List<TopicReader.Span> recent = all.findings().isEmpty()
                    ? latest
                    : latest.stream().map(this::sinceView).toList();
            if (recent.stream().allMatch(span -> span.length() == 0)) {
                throw new CannotCompare(
                        ReasonCode.NO_ROWS,
                        "its target lacks rows of messages that are older than the view, which it may never have been given");
            }
            return recent.equals(latest) ? all : compare(recent, null, total);
        }

        private TopicReader.Span sinceView(TopicReader.Span span) {
            return reader.since(span, view.changedAt().plusSeconds(1));
        }

        private CheckResult compare(List<TopicReader.Span> wanted, @Nullable StoredOffsets offsets, long total) {
            Schema schema = replay.node().lineage().schema();
            Messages messages = new Messages(table, view.queryText(), schema.zone());
            List<TopicReader.Span> spans = wanted.stream()
                    .filter(span -> span.length() > 0)
                    .map(span -> reader.read(span, messages::add))
                    .toList();
            if (messages.decoded() == 0 || messages.unparsedCount() > MOST_UNPARSED) {
                throw new CannotCompare(
                        messages.unparsedCount() == 0 ? ReasonCode.NO_ROWS : ReasonCode.UNSUPPORTED,
                        messages.unparsedCount() == 0
                                ? "the topic holds no committed message that the view must have seen"
                                : "the reference engine cannot parse "
                                        + Figures.count(messages.unparsedCount(), "message") + " of its topic");
            }
            Replayed replayed = new Replayed(replay.node().connection(), schema, sql, messages);
            Comparer comparer = replayed.comparer(
                    offsets == null ? replayed.keyBounds() : Sql.expression(offsets.condition(spans, messages)));
            ReplayVerdict verdict = new ReplayVerdict(
                    comparer,
                    spans,
                    offsets != null,
                    !shared && !replayed.mayHaveExpired(),
                    replay.node().lineage().displayName(view.target()));
            return verdict.reach(
                    new MismatchRecheck(
                            comparer,
                            replay.node().pendingWrites(sql.plan()),
                            replay.depth().settleTime()),
                    messages,
                    total,
                    schema.now());
        }
    }
}
