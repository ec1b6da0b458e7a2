package io.mvwatch.checks.check.kafka;

import io.mvwatch.checks.check.MessageParts;
import io.mvwatch.checks.finding.Severity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the symptoms of one Kafka table from its consumers. Polls prove nothing, as they go on beside a poison
 * message or a dead broker; nor does a lack of commits, as an idle topic has none.
 *
 * @param able the time before which the table cannot have been consuming
 */
record Diagnosis(KafkaTable table, List<ConsumerRow> consumers, long now, long able) {
    /** The Kafka client repeats a lasting error at least every 30 seconds. */
    private static final long CLIENT_SILENCE = 35;
    /** A failed batch is tried again after a new join of the group, which can take a session's time-out. */
    private static final long RETRY_SILENCE = 90;

    private static final long FEWEST_REBALANCES = 3;
    private static final long MINUTE = 60;
    private static final Pattern MESSAGE =
            Pattern.compile("while parsing Kafka message \\(topic: (.*?), partition: (\\d+), offset: (\\d+)\\)");
    private static final Pattern VIEW = Pattern.compile("while pushing to view (.+?)(?: \\([0-9a-f-]{36}\\)|\\. |:|$)");
    private static final Pattern ALL_DOWN = Pattern.compile("brokers are down|All broker connections are down");

    /** The most telling first. */
    List<Symptom> symptoms(QueueHistory.Mark rebalances) {
        List<Symptom> symptoms = new ArrayList<>();
        consumers.forEach(consumer -> failingBatch(consumer).ifPresent(symptoms::add));
        consumers.forEach(consumer -> deadBroker(consumer).ifPresent(symptoms::add));
        notPolling().or(() -> rebalancing(rebalances)).or(this::unassigned).ifPresent(symptoms::add);
        return symptoms;
    }

    /** The mark moves on with each commit, and whenever the group has been calm. */
    QueueHistory.Mark rebalances(QueueHistory.Mark earlier) {
        boolean runGoesOn = earlier.time() >= Math.max(able, latest(ConsumerRow::committedAt))
                && revocations() >= earlier.count()
                && rebalancedLately();
        return runGoesOn ? earlier : new QueueHistory.Mark(now, revocations());
    }

    long latest(ToLongFunction<ConsumerRow> time) {
        return consumers.stream().mapToLong(time).max().orElse(0);
    }

    private Optional<Symptom> failingBatch(ConsumerRow consumer) {
        List<ConsumerRow.Fault> faults = consumer.faultsSinceCommit().stream()
                .filter(ConsumerRow.Fault::isOfClickHouse)
                .toList();
        if (faults.isEmpty()) {
            return Optional.empty();
        }
        ConsumerRow.Fault first = faults.get(0);
        ConsumerRow.Fault last = faults.get(faults.size() - 1);
        if (last.time() == first.time() || now - last.time() > RETRY_SILENCE || wentToAnother(consumer, last)) {
            return Optional.empty();
        }
        Matcher message = MESSAGE.matcher(last.text());
        Matcher view = VIEW.matcher(last.text());
        String what;
        String advice;
        if (message.find()) {
            what = "it cannot parse the message at offset " + message.group(3) + " of partition " + message.group(2)
                    + " of topic " + message.group(1);
            advice =
                    "Set kafka_handle_error_mode = 'stream' or kafka_skip_broken_messages, or detach the table and move the group's offset past the message.";
        } else if (view.find()) {
            what = "the view " + view.group(1) + " throws on the same batch again and again"
                    + MessageParts.errorCode(last.text());
            advice =
                    "Fix that view. Then look for repeats in the targets of the table's other views, which may have received the batch each time.";
        } else {
            what = "every batch fails" + MessageParts.errorCode(last.text());
            advice = "Fix what the exception names. A batch that was written but not committed is written again.";
        }
        long possible = consumer.forgotFaults() ? Math.max(able, consumer.committedAt()) : first.time();
        return Optional.of(new Symptom(what, advice, first.time(), possible, Severity.CRITICAL, last.text()));
    }

    /** After a rebalance another consumer may have taken the batch and committed it. */
    private boolean wentToAnother(ConsumerRow consumer, ConsumerRow.Fault last) {
        return consumer.partitions().isEmpty()
                && consumer.isGroupMember()
                && latest(ConsumerRow::committedAt) > last.time();
    }

    private Optional<Symptom> deadBroker(ConsumerRow consumer) {
        List<ConsumerRow.Fault> faults = consumer.faultsSinceCommit();
        // One broker of several may be down for good and do no harm.
        Optional<ConsumerRow.Fault> allDown = faults.stream()
                .filter(fault -> ALL_DOWN.matcher(fault.text()).find())
                .reduce((earlier, later) -> later);
        if (allDown.isEmpty()
                || consumer.groupState().equals("up")
                || now - faults.get(faults.size() - 1).time() > CLIENT_SILENCE) {
            return Optional.empty();
        }
        List<ConsumerRow.Fault> run = new ArrayList<>();
        for (ConsumerRow.Fault fault : faults) {
            if (!run.isEmpty() && fault.time() - run.get(run.size() - 1).time() > CLIENT_SILENCE) {
                run.clear();
            }
            run.add(fault);
        }
        long lasted = Math.max(
                run.get(run.size() - 1).time() - run.get(0).time(),
                Duration.ofMillis(consumer.groupStateMillis()).toSeconds());
        long proven = consumer.isGroupMember()
                ? now - lasted
                : Math.min(now - lasted, Math.max(able, consumer.rebalancedAt()));
        boolean startUnknown = consumer.forgotFaults()
                && run.size() == faults.size()
                && consumer.groupState().isEmpty();
        return Optional.of(new Symptom(
                "it reaches none of its brokers",
                "Check the brokers, and the network, credentials and certificates between ClickHouse and them.",
                proven,
                startUnknown ? Math.max(able, consumer.committedAt()) : proven,
                Severity.WARNING,
                allDown.get().text()));
    }

    private Optional<Symptom> notPolling() {
        long polledAt = latest(ConsumerRow::polledAt);
        List<String> missing = consumers.stream()
                .flatMap(consumer -> consumer.missingTables().stream())
                .distinct()
                .toList();
        if (polledAt > 0 && missing.isEmpty() && now - polledAt < CLIENT_SILENCE) {
            return Optional.empty();
        }
        String what = missing.isEmpty()
                ? "no consumer polls the broker"
                : "it waits until " + String.join(", ", missing) + " can be written";
        String advice = missing.isEmpty()
                ? "Look for an insert that hangs, and for a full background_message_broker_schedule_pool_size."
                : "Create or attach the target of each view on the table.";
        return Optional.of(
                polledAt > 0
                        ? Symptom.since(polledAt, what, advice, "")
                        : new Symptom(what, advice, now, able, Severity.WARNING, lastError()));
    }

    private Optional<Symptom> rebalancing(QueueHistory.Mark mark) {
        long quietSince = Math.max(able, latest(ConsumerRow::committedAt));
        long perConsumer = revocations() / consumers.size();
        boolean watched = (revocations() - mark.count()) / consumers.size() >= FEWEST_REBALANCES;
        boolean allAlong = perConsumer >= FEWEST_REBALANCES && perConsumer * MINUTE >= now - able;
        if (!rebalancedLately()
                || !(watched || allAlong)
                || latest(ConsumerRow::committedAt) >= latest(ConsumerRow::rebalancedAt)) {
            return Optional.empty();
        }
        return Optional.of(new Symptom(
                "its group rebalances again and again, and nothing is committed in between",
                "Look for a member that keeps restarting, another application in the same group, or inserts that outlast max.poll.interval.ms.",
                watched ? mark.time() : now,
                quietSince,
                Severity.WARNING,
                lastError()));
    }

    private Optional<Symptom> unassigned() {
        if (table.usesKeeper() || consumers.stream().anyMatch(ConsumerRow::isGroupMember)) {
            return Optional.empty();
        }
        long revokedAt = latest(ConsumerRow::rebalancedAt);
        long firstError = consumers.stream()
                .flatMap(consumer -> consumer.errorTimes().stream())
                .min(Long::compare)
                .orElse(now);
        return Optional.of(new Symptom(
                "its consumers have been given no partitions",
                "Check that the topic exists, and that the table's user may read it and join the group.",
                revokedAt > 0 ? revokedAt : firstError,
                Math.max(able, revokedAt),
                Severity.WARNING,
                lastError()));
    }

    private boolean rebalancedLately() {
        return now - latest(ConsumerRow::rebalancedAt) <= RETRY_SILENCE;
    }

    private long revocations() {
        return consumers.stream().mapToLong(ConsumerRow::revocations).sum();
    }

    private String lastError() {
        return consumers.stream()
                .flatMap(consumer -> consumer.faultsSinceCommit().stream())
                .max(Comparator.comparingLong(ConsumerRow.Fault::time))
                .map(ConsumerRow.Fault::text)
                .orElse("");
    }
}
