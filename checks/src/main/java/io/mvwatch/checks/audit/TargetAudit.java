package io.mvwatch.checks.audit;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.Check;
import io.mvwatch.checks.check.CheckResult;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.check.incremental.DictionaryCheck;
import io.mvwatch.checks.check.incremental.IncrementalViewCheck;
import io.mvwatch.checks.check.kafka.KafkaReplayCheck;
import io.mvwatch.checks.check.kafka.TopicReplay;
import io.mvwatch.checks.check.refresh.RefreshContentsCheck;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.compare.run.ComparisonOptions;
import io.mvwatch.checks.compare.run.NodeAccess;
import io.mvwatch.checks.compare.sampling.SliceCheckpoint;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.StatusPolicy;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the checks that read the data of one target. Whatever goes wrong makes its views unverified, and stops nothing else. */
final class TargetAudit {
    private static final Logger LOG = LoggerFactory.getLogger(TargetAudit.class);
    /** Even a target whose tables have not changed is looked at this often, for what falls due with time. */
    private static final Duration IDLE_INTERVAL = Duration.ofHours(1);

    private final NodeSnapshot node;
    private final NodeAccess access;
    private final Target target;
    private final ComparisonOptions options;
    private final AuditOptions audit;
    private final @Nullable TargetVerdict previous;
    private final List<MaterializedView> writers;
    private final Instant now;

    TargetAudit(
            ClusterSnapshot snapshot,
            Target target,
            AuditOptions audit,
            @Nullable TargetVerdict previous,
            @Nullable TimeRange forced) {
        node = snapshot.node(target);
        access = snapshot.access(node);
        this.target = target;
        this.audit = audit;
        this.previous = previous;
        writers = node.lineage().writers(target.table());
        options = audit.comparing(writers, forced);
        now = node.lineage().schema().now();
    }

    TargetVerdict run(DoubleConsumer progress) {
        try {
            String tables = tablesDigest();
            if (previous != null
                    && previous.complete()
                    && options.forced() == null
                    && !tables.isEmpty()
                    && tables.equals(previous.tables())
                    && previous.checkedAt().plus(IDLE_INTERVAL).isAfter(now)) {
                return previous.withViews(
                        view -> view.withVerification(view.verification().unchangedAt(now)));
            }
            return check(tables, progress);
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
            Assurance.Inconclusive reason = reason(failure);
            return new TargetVerdict(
                    target,
                    writers.stream().map(view -> unverified(view, reason)).toList(),
                    earlierCheckpoints(),
                    true,
                    "",
                    now);
        }
    }

    private TargetVerdict check(String tables, DoubleConsumer progress) {
        Map<TableName, List<DefinitionIssue>> tested = new HashMap<>();
        Function<MaterializedView, List<DefinitionIssue>> issues =
                view -> tested.computeIfAbsent(view.name(), unused -> node.testedIssues(view));
        IncrementalViewCheck incremental = new IncrementalViewCheck(access, issues);
        incremental.compare(target.table(), node.planner(), options, earlierCheckpoints(), progress);
        Check refreshes = new RefreshContentsCheck(
                access, node.planner(), options, node.systemChecks().refreshes());
        Check topics = new KafkaReplayCheck(
                access, node.planner(), audit.systemChecks().kafka(), options, issues, this::earlier);

        Check dictionaries = new DictionaryCheck(node.connection(), node.lineage(), 10 * options.budget());
        List<TargetVerdict.OfView> views = new ArrayList<>();
        for (MaterializedView view : writers) {
            try {
                // A refresh and a topic are better witnesses of their own views than any stored table.
                CheckResult data = (audit.wanted().test(view.name())
                                ? Stream.of(refreshes, topics, incremental)
                                : Stream.<Check>of(incremental))
                        .map(check -> check.run(view))
                        .filter(result -> !result.equals(CheckResult.NOT_APPLICABLE))
                        .findFirst()
                        .orElseThrow();
                List<Finding> findings = Stream.of(
                                data.findings().stream(),
                                dictionaries.run(view).findings().stream(),
                                issues.apply(view).stream()
                                        .filter(issue -> issue.refutation() != null)
                                        .map(DefinitionIssue::finding))
                        .flatMap(each -> each)
                        .map(finding -> options.hideRowValues()
                                ? finding.withEvidence(finding.evidence().withoutRowValues())
                                : finding)
                        .toList();
                views.add(new TargetVerdict.OfView(
                        view.name().database(),
                        view.name().name(),
                        StatusPolicy.verification(List.of(data.assurance())),
                        Finding.firstOfEach(findings),
                        incremental.discrepancies(view)));
            } catch (RuntimeException failure) {
                views.add(unverified(view, reason(failure)));
            }
        }
        boolean passing = views.stream()
                .map(view -> view.verification().reasonCode())
                .anyMatch(
                        code -> code == ReasonCode.ERROR || code == ReasonCode.ACCESS || code == ReasonCode.UNSETTLED);
        return new TargetVerdict(
                target,
                views,
                incremental.checkpoints().isEmpty() && passing ? earlierCheckpoints() : incremental.checkpoints(),
                incremental.isComplete(),
                passing ? "" : tables,
                now);
    }

    /** Covers all that a verdict can rest on: every table above the target, the views between them, and the options. */
    private String tablesDigest() {
        Lineage lineage = node.lineage();
        Set<MaterializedView> views = new LinkedHashSet<>(writers);
        writers.forEach(view -> views.addAll(lineage.upstream(view)));
        List.copyOf(views)
                .forEach(view -> lineage.source(view)
                        .filter(source -> source.kind().keepsNoRows())
                        .ifPresent(source -> views.addAll(lineage.readers(source.name()))));
        StringBuilder state = new StringBuilder(options.toString());
        for (MaterializedView view : views) {
            Query query = view.query();
            if (query == null || TopicReplay.readsKafka(view, lineage)) {
                return "";
            }
            state.append(view.definition())
                    .append(view.detached())
                    .append(view.changedAt())
                    .append(node.definitions().issues(view).size())
                    .append(Optional.ofNullable(node.systemChecks().refreshes().get(view.name()))
                            .map(status -> status.state().lastAttempt()));
            for (TableName table :
                    Iterables.concat(lineage.reads(query, view.name().database()), List.of(view.target()))) {
                Optional<String> version = node.tableVersions().get().of(table);
                if (version.isEmpty()) {
                    return "";
                }
                state.append(version.get());
            }
        }
        return Hashing.murmur3_128().hashUnencodedChars(state).toString();
    }

    private Assurance.Inconclusive reason(Throwable failure) {
        if (failure instanceof CannotCompare obstacle) {
            return obstacle.inconclusive();
        }
        if (!(failure instanceof QueryFailure
                || failure instanceof EngineException
                || failure instanceof CancellationException)) {
            LOG.warn("The audit of {} failed; please report this", target.id(), failure);
            return Assurance.Inconclusive.of(
                    ReasonCode.ERROR,
                    "mvwatch itself failed: " + failure.getClass().getSimpleName());
        }
        QueryFailure.Kind kind = failure instanceof QueryFailure refused ? refused.kind() : null;
        boolean quotesRows =
                failure instanceof io.mvwatch.engine.error.ExecutionException || kind == QueryFailure.Kind.BAD_VALUE;
        String why = "the comparison failed: "
                + (quotesRows && options.hideRowValues() ? "a function refused a value" : failure.getMessage());
        if (failure instanceof EngineException) {
            return Assurance.Inconclusive.of(ReasonCode.UNSUPPORTED, why)
                    .withNextStep("Audit with --method auto, which lets the server stand in.");
        }
        return Assurance.Inconclusive.of(kind == QueryFailure.Kind.DENIED ? ReasonCode.ACCESS : ReasonCode.ERROR, why);
    }

    /** What was found before stays known: a finding does not resolve because its range could not be read. */
    private TargetVerdict.OfView unverified(MaterializedView view, Assurance.Inconclusive reason) {
        Verification none = StatusPolicy.verification(List.of(reason));
        return Optional.ofNullable(previous)
                .flatMap(verdict -> verdict.view(view.name()))
                .map(known -> known.withVerification(none))
                .orElse(new TargetVerdict.OfView(
                        view.name().database(), view.name().name(), none, List.of(), List.of()));
    }

    private Optional<CheckResult> earlier(MaterializedView view) {
        return Optional.ofNullable(previous)
                .flatMap(verdict -> verdict.view(view.name()))
                .map(known ->
                        new CheckResult(known.findings(), known.verification().assurance()));
    }

    private List<SliceCheckpoint> earlierCheckpoints() {
        return previous == null ? List.of() : previous.checkpoints();
    }
}
