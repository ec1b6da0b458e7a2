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
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;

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
     * @param earlier the findings of the last replay
     * @throws CannotCompare if the view cannot be replayed, or the broker cannot be read
     */
    public CheckResult run(MaterializedView view, List<Finding> earlier) {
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
            Attempt attempt = new Attempt(this, view, table, sql, reader, reader.committed(positions));
            return new StandingFindings(attempt.retained(), attempt::again, depth.forced() != null)
                    .addTo(attempt.latest(broker.members(table)), earlier);
        } catch (BrokerFailure failure) {
            throw new CannotCompare(ReasonCode.ERROR, failure.getMessage());
        }
    }

    /** {@code retained} are the committed offsets that the topics still hold. */
    private record Attempt(
            TopicReplay replay,
            MaterializedView view,
            KafkaTable table,
            ComparisonQuery sql,
            TopicReader reader,
            List<Span> retained) {
        CheckResult latest(int members) {
            ComparisonOptions depth = replay.depth();
            long each = Math.max(
                    1, (depth.full() ? Integer.MAX_VALUE : Math.min(depth.budget(), USUAL_MESSAGES)) / retained.size());
            List<Span> latest = retained.stream()
                    .map(span -> span.startingAt(span.to() - each))
                    .toList();
            GroupShare share = new GroupShare(replay.node(), table, sql.plan().target(), reader);
            CheckResult all = orObstacle(() -> sinceTargetBegan(share.whole(latest, retained, members)));
            if (all.assurance() instanceof Assurance.Inconclusive doubt && doubt.code() == ReasonCode.NOT_STORED) {
                GroupShare.Window own =
                        share.own(latest, retained, replay.options().stallAfter());
                CheckResult ofOwn = own.spans().isEmpty() ? all : orObstacle(() -> sinceTargetBegan(own));
                return ofOwn.findings().isEmpty() ? all : ofOwn;
            }
            return all;
        }

        CheckResult again(List<Span> spans) {
            return orObstacle(() -> compare(spans, density -> true));
        }

        private static CheckResult orObstacle(Supplier<CheckResult> comparison) {
            try {
                return comparison.get();
            } catch (CannotCompare obstacle) {
                return new CheckResult(List.of(), obstacle.inconclusive());
            }
        }

        private CheckResult sinceTargetBegan(GroupShare.Window window) {
            List<Span> spans = window.spans();
            Optional<StoredOffsets> offsets = storedOffsets();
            if (offsets.isPresent()) {
                Map<TopicPartition, Long> first =
                        offsets.get().firstOffsets(replay.node().connection(), view.target(), spans);
                return compare(
                        spans.stream()
                                .map(span -> Optional.ofNullable(first.get(span.partition()))
                                        .map(span::startingAt)
                                        .orElseGet(() -> sinceView(span)))
                                .toList(),
                        window.reachedTarget());
            }
            // Messages from before the view may have gone to others; they can show agreement, but prove no loss.
            CheckResult all = compare(spans, window.reachedTarget());
            List<Span> recent = all.findings().isEmpty()
                    ? spans
                    : spans.stream().map(this::sinceView).toList();
            if (Span.length(recent) == 0) {
                throw new CannotCompare(
                        ReasonCode.NO_ROWS,
                        "its target lacks rows of messages that are older than the view, which it may never have been given");
            }
            return recent.equals(spans) ? all : compare(recent, window.reachedTarget());
        }

        private Optional<StoredOffsets> storedOffsets() {
            return StoredOffsets.of(
                    sql.plan(),
                    table,
                    replay.node().lineage().writers(view.target()).size());
        }

        private Span sinceView(Span span) {
            return reader.since(span, view.changedAt().plusSeconds(1));
        }

        private CheckResult compare(List<Span> wanted, DoublePredicate reachedTarget) {
            StoredOffsets offsets = storedOffsets().orElse(null);
            Schema schema = replay.node().lineage().schema();
            Messages messages = new Messages(table, view.queryText(), schema.zone());
            List<Span> spans = wanted.stream()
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
            // Transaction markers, and messages that were compacted away, take offsets too.
            double density = (double) messages.decoded() / Span.length(spans);
            ReplayVerdict verdict = new ReplayVerdict(
                    comparer,
                    spans,
                    offsets != null,
                    reachedTarget.test(density) && !replayed.mayHaveExpired(),
                    replay.node().lineage().displayName(view.target()));
            return verdict.reach(
                    new MismatchRecheck(
                            comparer,
                            replay.node().pendingWrites(sql.plan()),
                            replay.depth().settleTime()),
                    messages,
                    Span.length(retained),
                    schema.now());
        }
    }
}
