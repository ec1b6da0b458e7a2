package io.mvwatch.checks.audit;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.connection.QueryFailure;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Suspicion;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.kafka.TopicReplay;
import io.mvwatch.checks.plan.CannotCompare;
import io.mvwatch.checks.refresh.RefreshAudit;
import io.mvwatch.checks.refresh.RefreshStatus;
import io.mvwatch.checks.round.Compared;
import io.mvwatch.checks.round.Depth;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Audits the views whose rows no stored source explains: those that refresh, and those that read Kafka. */
record OwnAudits(
        NodeSurvey node,
        AuditOptions options,
        Semaphore turns,
        @Nullable TargetVerdict previous,
        boolean forced) {
    private static final Logger LOG = LoggerFactory.getLogger(OwnAudits.class);

    /** A topic is replayed at most this often. */
    private static final Duration REPLAY_INTERVAL = Duration.ofMinutes(10);

    TargetVerdict complete(TargetVerdict verdict) {
        return new TargetVerdict(
                verdict.target(),
                verdict.views().stream().map(this::complete).toList(),
                verdict.memory(),
                verdict.complete());
    }

    private TargetVerdict.OfView complete(TargetVerdict.OfView given) {
        MaterializedView view = node.lineage()
                .schema()
                .view(new TableName(given.database(), given.name()))
                .orElseThrow();
        if (!options.wanted().test(view.name())
                || !((view.refreshable() && !view.detached()) || TopicReplay.readsKafka(view, node.lineage()))) {
            return given;
        }
        Compared earlier = Optional.ofNullable(previous)
                .flatMap(verdict -> verdict.view(view.name()))
                .map(known -> new Compared(known.verification(), known.findings()))
                .orElse(null);
        Compared compared = guarded(view, earlier);
        return TargetVerdict.OfView.of(
                view.name(),
                compared.verification(),
                compared.findings().stream()
                        .map(finding -> options.hideRowValues()
                                ? finding.withEvidence(finding.evidence().withoutRowValues())
                                : finding)
                        .toList());
    }

    /** Nothing resolves because it could not be looked at. */
    private Compared guarded(MaterializedView view, @Nullable Compared earlier) {
        String reason;
        turns.acquireUninterruptibly();
        try {
            return audit(view, forced ? null : earlier);
        } catch (CannotCompare obstacle) {
            reason = obstacle.reason();
        } catch (QueryFailure | EngineException | CancellationException failure) {
            reason = "the comparison failed" + (options.hideRowValues() ? "" : ": " + failure.getMessage());
        } catch (RuntimeException bug) {
            LOG.warn("The audit of {} failed; please report this", view.name(), bug);
            reason = "mvwatch itself failed: " + bug.getClass().getSimpleName();
        } finally {
            turns.release();
        }
        return new Compared(Verification.none(reason), earlier == null ? List.of() : earlier.findings());
    }

    private Compared audit(MaterializedView view, @Nullable Compared earlier) {
        Depth depth = new Depth(
                options.full(),
                options.method(),
                options.budget(),
                options.settleTime(),
                options.perView().apply(view.name()).tolerance());
        if (view.refreshable()) {
            RefreshStatus status = node.signs().refreshes().get(view.name());
            if (status == null) {
                throw new CannotCompare("the state of its refreshes cannot be read");
            }
            return status.state().lastSuccess() == null
                    ? Compared.not("no refresh of it is known to have succeeded")
                    : new RefreshAudit(node.connection(), node.lineage(), node.planner(), depth)
                            .run(view, status, earlier);
        }
        if (node.flawsOf(view).stream()
                .anyMatch(
                        flaw -> flaw.finding().severity() != Severity.INFO && flaw.damage() != Suspicion.Damage.NONE)) {
            return Compared.not("its topic is not replayed while its definition is at fault");
        }
        Instant replayedAt = earlier == null ? null : earlier.verification().verifiedAt();
        if (earlier != null
                && replayedAt != null
                && replayedAt.isAfter(view.changedAt())
                && replayedAt
                        .plus(REPLAY_INTERVAL)
                        .isAfter(node.lineage().schema().now())) {
            return earlier;
        }
        return new TopicReplay(
                        node.connection(),
                        node.lineage(),
                        node.planner(),
                        options.signs().kafka(),
                        depth)
                .run(view, node.signs().consumers().get(view.name()));
    }
}
