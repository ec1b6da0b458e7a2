package io.mvwatch.checks.check.kafka;

import com.google.common.base.Suppliers;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.check.SystemTables;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.ConsumerState;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds Kafka tables that have stopped consuming or fall behind. It never selects from one. */
public final class KafkaCheck {
    private final SystemTables tables;
    private final Schema schema;
    private final KafkaOptions options;
    private final long now;
    private final Map<BrokerAccess, Broker> brokers = new HashMap<>();
    private final Result result = new Result(new HashMap<>(), new HashMap<>(), new TreeMap<>());

    /**
     * What a round found beside the findings on views.
     *
     * @param consumers by view
     * @param abandoned the stall of each Kafka table that has lost its views
     * @param history by the table's name as SQL, for the next round
     */
    public record Result(
            Map<TableName, ConsumerState> consumers,
            Map<TableName, Finding> abandoned,
            Map<String, QueueHistory> history) {}

    private KafkaCheck(SystemTables tables, KafkaOptions options) {
        this.tables = tables;
        this.schema = tables.lineage().schema();
        this.options = options;
        this.now = tables.now().getEpochSecond();
    }

    public static Result run(SystemTables tables, KafkaOptions options, Map<String, QueueHistory> earlier) {
        KafkaCheck check = new KafkaCheck(tables, options);
        try {
            return check.check(earlier);
        } finally {
            check.brokers.values().forEach(Broker::close);
        }
    }

    private Result check(Map<String, QueueHistory> earlier) {
        Map<TableName, List<MaterializedView>> consuming = new TreeMap<>();
        for (MaterializedView view : tables.views()) {
            TableName source = view.source();
            if (source != null
                    && !view.refreshable()
                    && (schema.isDetachedQueue(source)
                            || schema.table(source).filter(KafkaTable::isKafka).isPresent())) {
                consuming.computeIfAbsent(source, unused -> new ArrayList<>()).add(view);
            }
        }
        earlier.forEach((name, history) -> abandoned(Sql.tableName(name), history));
        if (consuming.isEmpty()) {
            return result;
        }
        Optional<List<ConsumerRow>> listed = tables.read(
                "kafka_consumers",
                columns -> ConsumerRow.query(columns, SystemTables.inDatabasesOf(consuming.keySet())),
                ConsumerRow.class,
                FindingCode.KAFKA_STALLED,
                FindingCode.KAFKA_LAG);
        Map<TableName, List<ConsumerRow>> rows =
                listed.orElse(List.of()).stream().collect(Collectors.groupingBy(ConsumerRow::name));
        Supplier<Map<String, String>> macros = Suppliers.memoize(() -> Macros.read(tables));
        consuming.forEach((name, views) -> {
            QueueHistory history = earlier.getOrDefault(name.sql(), QueueHistory.NONE);
            List<ConsumerRow> consumers = rows.get(name);
            KafkaTable table = schema.table(name).map(KafkaTable::of).orElse(null);
            if (table == null) {
                conclude(
                        name,
                        views,
                        history,
                        List.of(new Symptom(
                                "it is detached",
                                "Attach it:\nATTACH TABLE " + name.sql(),
                                now,
                                0,
                                Severity.WARNING,
                                "")));
            } else if (consumers == null) {
                unseen(table, views, listed.isPresent());
                result.history().put(name.sql(), history);
            } else {
                judge(
                        table.hasMacros() && !options.brokers().isEmpty() ? table.withMacros(macros.get()) : table,
                        views,
                        consumers,
                        history);
            }
        });
        return result;
    }

    /** All that was committed may agree with the target while nothing is consumed any more. */
    private void unseen(KafkaTable table, List<MaterializedView> views, boolean readable) {
        String remedy = !readable
                ? tables.grantOf("SELECT ON system.kafka_consumers")
                : !schema.showsEveryView()
                        ? tables.grantOf("SHOW TABLES ON *.*")
                        : table.usesKeeper()
                                ? "upgrade ClickHouse, since older versions leave out tables that keep their offsets in Keeper"
                                : "look in the server's log for why the table has not started";
        String why = "system.kafka_consumers shows no consumer of " + table.name();
        if (readable) {
            tables.leaveOut(why + ": " + remedy, FindingCode.KAFKA_STALLED, FindingCode.KAFKA_LAG);
        }
        views.forEach(view -> tables.doubt(
                view,
                Assurance.Inconclusive.of(ReasonCode.ACCESS, why + ", so a stall would go unnoticed")
                        .withNextStep(Character.toUpperCase(remedy.charAt(0)) + remedy.substring(1) + ".")));
    }

    private void judge(
            KafkaTable table, List<MaterializedView> views, List<ConsumerRow> consumers, QueueHistory earlier) {
        long firstView = views.stream()
                .mapToLong(view -> view.changedAt().getEpochSecond())
                .min()
                .orElse(now);
        long able = Math.max(
                tables.serverStart().getEpochSecond(),
                Math.max(firstView, schema.changedAt(table.name()).getEpochSecond()));
        Diagnosis diagnosis = new Diagnosis(table, consumers, now, able);
        Lag lag = new Lag(positions(table, consumers), earlier, now);
        QueueHistory.Mark rebalances = diagnosis.rebalances(earlier.rebalances());
        QueueHistory history = new QueueHistory(
                earlier.views(),
                earlier.wellAt(),
                earlier.unwellSince() < able ? 0 : earlier.unwellSince(),
                rebalances,
                lag.mark(options.stallAfter()),
                lag.backlogs());
        // A commit ends a spell, although a new one may have begun since.
        boolean committedSince = consumers.stream()
                        .allMatch(consumer ->
                                consumer.partitions().isEmpty() || consumer.committedAt() > earlier.unwellSince())
                && diagnosis.latest(ConsumerRow::committedAt) > earlier.unwellSince();
        Optional<Finding> stall = conclude(
                table.name(), views, committedSince ? history.withoutSpell() : history, diagnosis.symptoms(rebalances));
        long read = consumers.stream().mapToLong(ConsumerRow::messagesRead).sum();
        if (stall.isEmpty()) {
            lag.stuck()
                    .flatMap(symptom -> symptom.finding(table.name(), QueueHistory.NONE, now, options.stallAfter()))
                    .or(() -> lag.finding(table.name(), options, read / (double) Math.max(1, now - able)))
                    .ifPresent(finding -> views.forEach(view -> tables.report(view, finding)));
        }
        ConsumerState state = new ConsumerState(
                table.name().toString(),
                consumers.size(),
                read,
                instant(diagnosis.latest(ConsumerRow::polledAt)),
                instant(diagnosis.latest(ConsumerRow::committedAt)),
                partitions(consumers, lag.positions()));
        views.forEach(view -> result.consumers().put(view.name(), state));
    }

    /** Reports the first symptom that has lasted, preferring one that is certain to have. */
    private Optional<Finding> conclude(
            TableName table, List<MaterializedView> views, QueueHistory history, List<Symptom> symptoms) {
        Optional<Finding> stall = symptoms.stream()
                .flatMap(symptom -> symptom.finding(table, history, now, options.stallAfter()).stream())
                .min(Comparator.comparing(Finding::severity));
        stall.ifPresent(finding -> views.forEach(view -> tables.report(view, finding)));
        result.history()
                .put(
                        table.sql(),
                        history.seen(
                                views.stream()
                                        .map(view -> view.name().toString())
                                        .toList(),
                                symptoms.isEmpty(),
                                now));
        return stall;
    }

    /** A table that never had a view is a producer. One whose view is only detached has that view to show the fault on. */
    private void abandoned(TableName table, QueueHistory history) {
        boolean named = schema.views().stream().anyMatch(view -> table.equals(view.source()));
        if (schema.table(table).filter(KafkaTable::isKafka).isEmpty()
                || history.views().isEmpty()) {
            return;
        }
        if (named) {
            result.history().put(table.sql(), history);
            return;
        }
        Symptom.since(
                        now,
                        "it has lost its view " + String.join(", ", history.views()),
                        "Create the view again before the topic's retention ends, or drop the Kafka table.",
                        "")
                .finding(table, history, now, options.stallAfter())
                .ifPresent(finding -> result.abandoned().put(table, finding));
        result.history().put(table.sql(), history.seen(history.views(), false, now));
    }

    private List<Position> positions(KafkaTable table, List<ConsumerRow> consumers) {
        BrokerAccess access = options.accessTo(table).orElse(null);
        if (access != null && !table.group().isEmpty() && !table.usesKeeper()) {
            try {
                return brokers.computeIfAbsent(access, Broker::new).positions(table);
            } catch (BrokerFailure failure) {
                tables.leaveOut(failure.getMessage(), FindingCode.KAFKA_LAG);
            }
        } else if (consumers.stream().allMatch(consumer -> consumer.groupState().isEmpty())) {
            tables.leaveOut(
                    "some Kafka tables report no statistics: set statistics_interval_ms in the server's <kafka> section, or configure access to the brokers",
                    FindingCode.KAFKA_LAG);
        }
        return consumers.stream()
                .flatMap(consumer -> Position.of(consumer).stream())
                .distinct()
                .toList();
    }

    private static List<ConsumerState.Partition> partitions(List<ConsumerRow> consumers, List<Position> positions) {
        Map<String, ConsumerState.Partition> partitions = new LinkedHashMap<>();
        for (ConsumerRow consumer : consumers) {
            for (int index = 0; index < consumer.partitions().size(); index++) {
                String topic = consumer.topics().get(index);
                int partition = consumer.partitions().get(index);
                long offset = consumer.offsets().get(index);
                partitions.put(
                        topic + "/" + partition,
                        new ConsumerState.Partition(topic, partition, offset < 0 ? null : offset, null));
            }
        }
        positions.forEach(position -> partitions.put(
                position.label(),
                new ConsumerState.Partition(
                        position.topic(), position.partition(), position.offset(), position.lag())));
        return partitions.values().stream()
                .sorted(Comparator.comparing(ConsumerState.Partition::topic)
                        .thenComparingInt(ConsumerState.Partition::partition))
                .toList();
    }

    private static @Nullable Instant instant(long seconds) {
        return seconds == 0 ? null : Instant.ofEpochSecond(seconds);
    }
}
