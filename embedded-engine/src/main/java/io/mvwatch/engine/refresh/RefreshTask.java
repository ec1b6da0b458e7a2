package io.mvwatch.engine.refresh;

import io.mvwatch.engine.sql.RefreshClause;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one refreshable view remembers between refreshes. */
public final class RefreshTask {
    private final Random chance = new Random(0);
    private RefreshSchedule schedule;
    private Instant lastSlot;
    private double shift;
    private boolean stopped;
    private boolean requested;
    private long successes;
    private Map<TableName, Long> seenSuccesses = Map.of();
    private @Nullable Instant lastSuccess;
    private @Nullable String failure;

    /** A view that is due at once or, if it starts EMPTY, at its next time after {@code now}. */
    public RefreshTask(RefreshClause clause, boolean empty, Instant now) {
        schedule = new RefreshSchedule(clause);
        lastSlot = empty ? now : Instant.EPOCH;
    }

    public RefreshClause clause() {
        return schedule.clause();
    }

    public void reschedule(RefreshClause clause) {
        schedule = new RefreshSchedule(clause);
    }

    /** Forgets the past, as ClickHouse does when the view is attached: it is due at once. */
    public void restart() {
        lastSlot = Instant.EPOCH;
        stopped = false;
        failure = null;
        lastSuccess = null;
    }

    public void setStopped(boolean value) {
        stopped = value;
    }

    /** Asks for a refresh outside the schedule; a stopped view runs it once it is started. */
    public void request() {
        requested = true;
    }

    /** Why the last refresh failed, if it did. */
    public Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    /** Whether to refresh now. {@code dependencies} holds the views of DEPENDS ON that exist. */
    public boolean isDue(Instant now, Map<TableName, RefreshTask> dependencies) {
        if (stopped || requested) {
            return !stopped;
        }
        if (!dependencies.keySet().containsAll(clause().dependsOn())) {
            return false;
        }
        Instant from = lastSlot;
        for (Map.Entry<TableName, RefreshTask> entry : dependencies.entrySet()) {
            RefreshTask other = entry.getValue();
            if (clause().kind() == RefreshClause.Kind.EVERY && other.clause().kind() == RefreshClause.Kind.EVERY) {
                if (!other.schedule.nextAfter(other.lastSlot).isAfter(schedule.nextAfter(lastSlot))) {
                    return false;
                }
            } else if (other.lastSuccess == null || other.successes == seenSuccesses.getOrDefault(entry.getKey(), 0L)) {
                return false;
            } else if (clause().kind() == RefreshClause.Kind.AFTER && other.lastSuccess.isAfter(from)) {
                from = other.lastSuccess;
            }
        }
        return !schedule.nextAfter(from)
                .plusMillis((long) (shift * schedule.spread().toMillis()))
                .isAfter(now);
    }

    /** Records a refresh that ran at {@code now}, with the reason if it failed. */
    public void completed(Instant now, Map<TableName, RefreshTask> dependencies, @Nullable String reason) {
        Instant slot = schedule.slotAt(now);
        Instant due = schedule.nextAfter(lastSlot);
        boolean early = !requested && clause().kind() == RefreshClause.Kind.EVERY && due.isAfter(slot);
        lastSlot = early ? due : slot.isAfter(lastSlot) ? slot : lastSlot;
        requested = false;
        failure = reason;
        shift = chance.nextDouble(-1, 1);
        seenSuccesses = dependencies.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().successes));
        if (reason == null) {
            successes++;
            lastSuccess = now;
        }
    }
}
