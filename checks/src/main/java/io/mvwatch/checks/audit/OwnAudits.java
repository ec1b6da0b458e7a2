package io.mvwatch.checks.audit;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.Compared;
import io.mvwatch.checks.check.ComparisonOptions;
import io.mvwatch.checks.check.kafka.TopicReplay;
import io.mvwatch.checks.check.refresh.RefreshAudit;
import io.mvwatch.checks.check.refresh.RefreshStatus;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.finding.DefinitionIssue;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Verification;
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
        NodeSnapshot node,
        AuditOptions options,
        Semaphore permits,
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
        permits.acquireUninterruptibly();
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
            permits.release();
        }
        return new Compared(
                Verification.none(ReasonCode.NOT_COMPARED_YET, reason),
                earlier == null ? List.of() : earlier.findings());
    }

    private Compared audit(MaterializedView view, @Nullable Compared earlier) {
        ComparisonOptions depth = new ComparisonOptions(
                options.full(),
                options.method(),
                options.budget(),
                options.settleTime(),
                options.perView().apply(view.name()).tolerance());
        if (view.refreshable()) {
            RefreshStatus status = node.systemChecks().refreshes().get(view.name());
            if (status == null) {
                throw new CannotCompare("the state of its refreshes cannot be read");
            }
            return status.state().lastSuccess() == null
                    ? Compared.not("no refresh of it is known to have succeeded")
                    : new RefreshAudit(node.connection(), node.lineage(), node.planner(), depth)
                            .run(view, status, earlier);
        }
        if (node.issuesOf(view).stream()
                .anyMatch(issue ->
                        issue.finding().severity() != Severity.INFO && issue.damage() != DefinitionIssue.Damage.NONE)) {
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
                        options.systemChecks().kafka(),
                        depth)
                .run(view, node.systemChecks().consumers().get(view.name()));
    }
}
