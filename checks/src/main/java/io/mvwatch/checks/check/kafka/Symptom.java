package io.mvwatch.checks.check.kafka;

import io.mvwatch.checks.check.MessageParts;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Something wrong with a Kafka table now, which is a stall once it has lasted. Times are seconds since 1970.
 *
 * @param what completes "The table has stopped consuming: "
 * @param provenSince it is known to have lasted since then
 * @param possibleSince it may have lasted since then
 * @param ifPossible the severity if only that is long enough ago
 * @param error ClickHouse's own words, or empty
 */
record Symptom(String what, String advice, long provenSince, long possibleSince, Severity ifPossible, String error) {
    static Symptom since(long time, String what, String advice, String error) {
        return new Symptom(what, advice, time, time, Severity.CRITICAL, error);
    }

    /** Empty while the symptom is too young. */
    Optional<Finding> finding(TableName table, QueueHistory history, long now, Duration stallAfter) {
        long proven = history.unwellSince() == 0 ? provenSince : Math.min(provenSince, history.unwellSince());
        boolean certain = now - proven >= stallAfter.toSeconds();
        if (!certain && now - Math.max(possibleSince, history.wellAt()) < stallAfter.toSeconds()) {
            return Optional.empty();
        }
        List<Evidence.Fact> facts = new ArrayList<>();
        facts.add(Evidence.Fact.of(
                "lasted", certain ? "at least " + MessageParts.duration(Duration.ofSeconds(now - proven)) : "unknown"));
        if (!error.isEmpty()) {
            facts.add(MessageParts.exception(error));
        }
        String query = "SELECT * EXCEPT rdkafka_stat FROM system.kafka_consumers WHERE database = "
                + Quoting.string(table.database()) + " AND table = " + Quoting.string(table.name());
        return Optional.of(Finding.of(
                        FindingCode.KAFKA_STALLED,
                        certain ? Severity.CRITICAL : ifPossible,
                        "",
                        table + " has stopped consuming: " + what + ".",
                        advice)
                .withEvidence(new Evidence(facts, null, null, query)));
    }
}
