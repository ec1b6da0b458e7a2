package io.mvwatch.checks.check.kafka;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.Check;
import io.mvwatch.checks.check.CheckResult;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.compare.run.ComparisonOptions;
import io.mvwatch.checks.compare.run.NodeAccess;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Coverage;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.ReasonCode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Checks a Kafka view against its topics, where their brokers may be contacted.
 *
 * @param earlier what the last replay of each view came to
 */
public record KafkaReplayCheck(
        NodeAccess node,
        Planner planner,
        KafkaOptions options,
        ComparisonOptions depth,

        Function<MaterializedView, List<DefinitionIssue>> issues,
        Function<MaterializedView, Optional<CheckResult>> earlier)
        implements Check {
    /** A topic is replayed at most this often. */
    private static final Duration REPLAY_INTERVAL = Duration.ofMinutes(10);

    @Override
    public CheckResult run(MaterializedView view) {
        if (!TopicReplay.readsKafka(view, node.lineage())) {
            return CheckResult.NOT_APPLICABLE;
        }
        Optional<CheckResult> last = earlier.apply(view);
        List<Finding> standing = last.stream()
                .flatMap(result -> result.findings().stream())
                .filter(finding -> !ReplayVerdict.offsets(finding).isEmpty())
                .toList();
        if (issues.apply(view).stream().anyMatch(DefinitionIssue::spoilsRows)) {
            return new CheckResult(
                    standing,
                    Assurance.Inconclusive.of(
                            ReasonCode.DEFINITION, "its topic is not replayed while its definition is at fault"));
        }
        return last.filter(result -> depth.forced() == null
                        && result.assurance() instanceof Assurance.Verified verified
                        && isRecent(verified.coverage(), view))
                .orElseGet(() -> new TopicReplay(node, planner, options, depth).run(view, standing));
    }

    private boolean isRecent(Coverage coverage, MaterializedView view) {
        Instant replayedAt = coverage.verifiedAt();
        return coverage.method() == Method.REPLAY
                && replayedAt != null
                && replayedAt.isAfter(view.changedAt())
                && replayedAt
                        .plus(REPLAY_INTERVAL)
                        .isAfter(node.lineage().schema().now());
    }
}
