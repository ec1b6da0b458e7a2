package io.mvwatch.checks.check.kafka;

import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** How far one Kafka table is behind its topics. Times are seconds since 1970. */
record Lag(List<Position> positions, QueueHistory earlier, long now) {
    long total() {
        return positions.stream().mapToLong(Position::lag).sum();
    }

    /** A lag that stands still proves nothing: the marker of a transaction is never read, and so never committed. */
    Map<String, QueueHistory.Backlog> backlogs() {
        Map<String, QueueHistory.Backlog> backlogs = new TreeMap<>();
        for (Position position : positions) {
            QueueHistory.Backlog before = earlier.backlogs().get(position.label());
            long since = 0;
            if (before != null && before.offset() == position.offset()) {
                since = before.growingSince() == 0 && position.end() > before.end() ? now : before.growingSince();
            }
            backlogs.put(position.label(), new QueueHistory.Backlog(position.offset(), position.end(), since));
        }
        return backlogs;
    }

    Optional<Symptom> stuck() {
        return backlogs().entrySet().stream()
                .filter(entry -> entry.getValue().growingSince() > 0)
                .min(Comparator.comparingLong(entry -> entry.getValue().growingSince()))
                .map(entry -> Symptom.since(
                        entry.getValue().growingSince(),
                        "the offset of " + entry.getKey() + " stands at "
                                + entry.getValue().offset() + " while the partition has grown to "
                                + entry.getValue().end(),
                        "Look for an insert that hangs, and for another member of the group that holds the partition.",
                        ""));
    }

    QueueHistory.Mark mark(Duration period) {
        return now - earlier.lag().time() >= period.toSeconds() && !positions.isEmpty()
                ? new QueueHistory.Mark(now, total())
                : earlier.lag();
    }

    /** A busy topic is always some way ahead, so the lag must also exceed what the table reads in a stall period. */
    Optional<Finding> finding(TableName table, KafkaOptions options, double messagesPerSecond) {
        if (total() == 0
                || total()
                        < Math.max(
                                (double) options.lagMessages(),
                                messagesPerSecond * options.stallAfter().toSeconds())) {
            return Optional.empty();
        }
        boolean shrinks = total() < earlier.lag().count();
        Position worst = Collections.max(positions, Comparator.comparingLong(Position::lag));
        return Optional.of(Finding.of(
                        FindingCode.KAFKA_LAG,
                        shrinks ? Severity.INFO : Severity.WARNING,
                        "",
                        table + " is " + Figures.count(total(), "message") + " behind"
                                + (shrinks ? ", and catching up." : "."),
                        "Raise kafka_num_consumers with kafka_thread_per_consumer = 1, add partitions, or make the table's views cheaper.")
                .withEvidence(Evidence.of(
                        null,
                        Evidence.Fact.of(
                                "furthest behind", worst.label() + " by " + Figures.count(worst.lag(), "message")))));
    }
}
