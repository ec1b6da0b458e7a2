package io.mvwatch.agent.service;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.alerting.store.Memories;
import io.mvwatch.alerting.store.StoreException;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.audit.Target;
import io.mvwatch.checks.audit.TargetVerdict;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.TimeRange;
import java.time.Duration;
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

    /** One target. Its monitor is held while it is audited. */
    private static final class Slot {
        private final AtomicBoolean queued = new AtomicBoolean();
        private @Nullable TargetVerdict last;
        private volatile @Nullable TargetVerdict shown;
        private volatile boolean slow;
        private volatile boolean checked;
    }

    private final Auditor auditor;
    private final Memories<TargetVerdict> memories;
    private final Runnable onVerdict;
    private final Map<Target, Slot> slots = new ConcurrentHashMap<>();
    private final ScheduledExecutorService lanes = Threads.pool("audit", AT_ONCE);
    private final ScheduledExecutorService slowLane = Threads.pool("slow-audit", 1);
    private volatile @Nullable ClusterSnapshot latest;

    DataAudits(Auditor auditor, Memories<TargetVerdict> memories, Runnable onVerdict) {
        this.auditor = auditor;
        this.memories = memories;
        this.onVerdict = onVerdict;
    }

    /** Takes up new targets with what is remembered of them, and forgets those that are gone. */
    void follow(ClusterSnapshot snapshot) {
        Set<Target> targets = Set.copyOf(snapshot.targets());
        targets.forEach(target -> slots.computeIfAbsent(target, this::restore));
        // The targets of a node that does not answer are not gone.
        boolean dropped = slots.keySet()
                .removeIf(target ->
                        !targets.contains(target) && !snapshot.deadNodes().contains(target.node()));
        boolean first = latest == null;
        latest = snapshot;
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
            ClusterSnapshot snapshot = requireNonNull(latest);
            if (snapshot.deadNodes().contains(target.node()) || !slots.containsKey(target)) {
                return;
            }
            long started = System.nanoTime();
            TargetVerdict verdict = auditor.check(snapshot, target, slot.last, forced, progress);
            if (lanes.isShutdown()) {
                return;
            }
            if (slot.last == null || !essence(verdict).equals(essence(slot.last))) {
                remember(() -> memories.put(target.id(), verdict));
            }
            slot.slow = forced == null ? System.nanoTime() - started > SLOW.toNanos() : slot.slow;
            slot.last = verdict;
            slot.shown = verdict;
            slot.checked = true;
        }
        onVerdict.run();
    }

    List<TargetVerdict> verdicts() {
        return slots.values().stream()
                .map(slot -> slot.shown)
                .filter(Objects::nonNull)
                .toList();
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
            List<TargetVerdict.OfView> views = verdict.views().stream()
                    .map(view -> new TargetVerdict.OfView(
                            view.database(),
                            view.name(),
                            view.verification()
                                    .withReason(
                                            ReasonCode.NOT_COMPARED_YET,
                                            "its data has not been compared since the agent started"),
                            view.findings()))
                    .toList();
            slot.last = verdict;
            slot.shown = new TargetVerdict(target, views, verdict.memory(), false);
        });
        return slot;
    }

    /** A verdict without the times that move in every round. */
    private static List<Object> essence(TargetVerdict verdict) {
        return List.of(
                verdict.memory(),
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
