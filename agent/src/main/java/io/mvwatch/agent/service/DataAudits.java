package io.mvwatch.agent.service;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Throwables;
import io.mvwatch.alerting.store.Memories;
import io.mvwatch.alerting.store.StoreException;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.audit.Target;
import io.mvwatch.checks.audit.TargetVerdict;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.StatusPolicy;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The data audits of one server. A target has one at a time. Targets that were slow last time share one lane, so that
 * they never take all of the turns that the auditor gives out.
 */
final class DataAudits implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DataAudits.class);
    private static final int AT_ONCE = 8;
    private static final Duration SLOW = Duration.ofSeconds(30);
    private static final Assurance.Inconclusive OUT_OF_MEMORY = Assurance.Inconclusive.of(
                    ReasonCode.ERROR, "the agent ran out of memory while comparing it")
            .withNextStep("Give Java more, as in JAVA_OPTS=-Xmx4g, or set audit.method to server.");

    /** Compares one target, going on from its previous verdict. */
    interface Comparison {
        TargetVerdict run(
                ClusterSnapshot snapshot,
                Target target,
                @Nullable TargetVerdict previous,
                @Nullable TimeRange forced,
                DoubleConsumer progress);
    }

    /**
     * The last word on a target.
     *
     * @param definitions those under which it was audited
     * @param doubt why the verdict verifies nothing, though its findings stand
     */
    private record Outcome(
            @Nullable TargetVerdict verdict, List<String> definitions, Assurance.@Nullable Inconclusive doubt) {}

    /** One target. Its monitor is held while it is audited. */
    private static final class Slot {
        private final AtomicBoolean queued = new AtomicBoolean();
        private volatile Outcome outcome = new Outcome(null, List.of(), null);
        private @Nullable List<Object> saved;
        private volatile boolean slow;
        private volatile boolean checked;
    }

    private final Comparison comparison;
    private final Memories<TargetVerdict> memories;
    private final Runnable onVerdict;
    private final Map<Target, Slot> slots = new ConcurrentHashMap<>();
    private final ScheduledExecutorService lanes = Threads.pool("audit", AT_ONCE);
    private final ScheduledExecutorService slowLane = Threads.pool("slow-audit", 1);
    private volatile @Nullable Round latest;

    DataAudits(Comparison comparison, Memories<TargetVerdict> memories, Runnable onVerdict) {
        this.comparison = comparison;
        this.memories = memories;
        this.onVerdict = onVerdict;
    }

    /** Takes up new targets with what is remembered of them, and forgets those that are gone. */
    void follow(Round round) {
        ClusterSnapshot snapshot = round.snapshot();
        Set<Target> targets = Set.copyOf(snapshot.targets());
        targets.forEach(target -> slots.computeIfAbsent(target, this::restore));
        // The targets of a node that does not answer are not gone.
        boolean dropped = slots.keySet()
                .removeIf(target ->
                        !targets.contains(target) && !snapshot.deadNodes().contains(target.node()));
        boolean first = latest == null;
        latest = round;
        if ((first || dropped) && snapshot.deadNodes().isEmpty()) {
            remember(() -> memories.keepOnly(targets.stream().map(Target::id).collect(toSet())));
        }
    }

    /** Queues every target that is not queued already. */
    void sweep() {
        slots.forEach((target, slot) -> {
            if (slot.queued.compareAndSet(false, true)) {
                Threads.later(slot.slow ? slowLane : lanes, Duration.ZERO, "The audit of " + target.id(), () -> {
                    try {
                        check(target, null, share -> {});
                    } finally {
                        slot.queued.set(false);
                    }
                });
            }
        });
    }

    /** Blocks until the target is audited; with a range, that is compared whether or not it changed. */
    void check(Target target, @Nullable TimeRange forced, DoubleConsumer progress) {
        Slot slot = slots.get(target);
        if (slot == null) {
            return;
        }
        synchronized (slot) {
            Round round = requireNonNull(latest);
            if (round.snapshot().deadNodes().contains(target.node())
                    || !slots.containsKey(target)
                    || lanes.isShutdown()) {
                return;
            }
            long started = System.nanoTime();
            TargetVerdict previous = slot.outcome.verdict();
            try {
                TargetVerdict verdict = comparison.run(round.snapshot(), target, previous, forced, progress);
                if (lanes.isShutdown()) {
                    return;
                }
                slot.outcome = new Outcome(verdict, round.definitionsOf(target), null);
                slot.slow = forced == null ? System.nanoTime() - started > SLOW.toNanos() : slot.slow;
                save(target, slot, verdict);
            } catch (RuntimeException | Error failure) {
                // First of all, since logging may fail too when memory is short.
                slot.outcome = new Outcome(previous, round.definitionsOf(target), doubt(failure));
                slot.slow = true;
                if (!lanes.isShutdown()) {
                    LOG.error("The audit of {} failed", target.id(), failure);
                }
            }
            slot.checked = true;
        }
        onVerdict.run();
    }

    /** The round's views with the verdicts so far, of which only the current ones count as verifications. */
    AuditReport report(Round round) {
        Map<Target, Outcome> outcomes = new HashMap<>();
        slots.forEach((target, slot) -> outcomes.put(target, slot.outcome));
        AuditReport report = round.snapshot()
                .report(outcomes.values().stream()
                        .map(Outcome::verdict)
                        .filter(Objects::nonNull)
                        .toList());
        List<ViewReport> views = new ArrayList<>();
        for (ViewReport view : report.views()) {
            Verification verification = view.verification();
            for (Target target : round.snapshot().targetsOf(new TableName(view.database(), view.name()))) {
                verification = withdrawn(verification, outcomes.get(target), round.definitionsOf(target));
            }
            views.add(view.withVerification(verification));
        }
        return new AuditReport(
                report.server(), report.version(), report.startedAt(), report.duration(), views, report.leftOut());
    }

    boolean allChecked() {
        return slots.values().stream().allMatch(slot -> slot.checked);
    }

    @Override
    public void close() {
        lanes.shutdownNow();
        slowLane.shutdownNow();
    }

    /** What was found before the restart stands, but nothing is called verified until it has been looked at again. */
    private Slot restore(Target target) {
        Slot slot = new Slot();
        memories.get(target.id()).ifPresent(verdict -> {
            slot.outcome = new Outcome(
                    verdict,
                    List.of(),
                    Assurance.Inconclusive.of(
                            ReasonCode.NOT_COMPARED_YET,
                            "its data has not been compared since the agent started or resumed"));
            slot.saved = essence(verdict);
        });
        return slot;
    }

    private void save(Target target, Slot slot, TargetVerdict verdict) {
        List<Object> essence = essence(verdict);
        if (!essence.equals(slot.saved)) {
            remember(() -> {
                memories.put(target.id(), verdict);
                slot.saved = essence;
            });
        }
    }

    private static Verification withdrawn(
            Verification verification, @Nullable Outcome outcome, List<String> definitions) {
        if (outcome != null && outcome.doubt() != null) {
            return StatusPolicy.verification(List.of(outcome.doubt().withCoverage(verification.compared())));
        }
        return outcome == null
                        || outcome.verdict() == null
                        || outcome.definitions().equals(definitions)
                ? verification
                : Verification.none(
                        ReasonCode.NOT_COMPARED_YET, "its data has not been compared since a definition changed");
    }

    private static Assurance.Inconclusive doubt(Throwable failure) {
        return Throwables.getRootCause(failure) instanceof OutOfMemoryError
                ? OUT_OF_MEMORY
                : Assurance.Inconclusive.of(
                                ReasonCode.ERROR,
                                "mvwatch itself failed with "
                                        + failure.getClass().getSimpleName())
                        .withNextStep("Report this as a bug in mvwatch, with the lines from the agent's log.");
    }

    /** A verdict without the times that move in every round. */
    private static List<Object> essence(TargetVerdict verdict) {
        return List.of(
                verdict.checkpoints(),
                verdict.tables(),
                verdict.views().stream().map(TargetVerdict.OfView::findings).toList());
    }

    static void remember(Runnable write) {
        try {
            write.run();
        } catch (StoreException e) {
            // The round reports a store that cannot be written; all that is lost here is read again after a restart.
            LOG.debug("Verified slices were not saved", e);
        }
    }
}
