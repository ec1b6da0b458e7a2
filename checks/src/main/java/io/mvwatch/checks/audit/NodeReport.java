package io.mvwatch.checks.audit;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.check.CheckResult;
import io.mvwatch.checks.check.refresh.RefreshStatus;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Pipeline;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.StatusPolicy;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewKind;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.engine.sql.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts together what is known of the views of one node. */
record NodeReport(NodeSnapshot node, AuditOptions options, Function<TableName, Optional<TargetVerdict>> verdicts) {
    List<ViewReport> views() {
        Pipelines pipelines = new Pipelines(node.lineage());
        Map<TableName, ViewReport> reports = new LinkedHashMap<>();
        node.views().forEach(view -> reports.put(view.name(), report(view, pipelines.of(view))));
        return Stream.concat(node.views().stream().map(view -> withUpstream(view, reports)), abandonedQueues())
                .toList();
    }

    /** A Kafka table that has lost its views stands in the report in their place. */
    private Stream<ViewReport> abandonedQueues() {
        return node.systemChecks().abandoned().entrySet().stream()
                .filter(entry -> !options.perView()
                        .apply(entry.getKey())
                        .ignored()
                        .contains(entry.getValue().code()))
                .map(entry -> new ViewReport(
                        entry.getKey().database(),
                        entry.getKey().name(),
                        new Pipeline(
                                ViewKind.QUEUE,
                                List.of(),
                                List.of(),
                                List.of(),
                                null,
                                null,
                                node.lineage()
                                        .schema()
                                        .table(entry.getKey())
                                        .map(TableInfo::definition)
                                        .orElse(""),
                                null,
                                List.of()),
                        Verification.none(ReasonCode.DEFINITION, "no view reads this Kafka table"),
                        List.of(entry.getValue()),
                        List.of(),
                        null,
                        null));
    }

    private ViewReport report(MaterializedView view, Pipeline pipeline) {
        Optional<TargetVerdict.OfView> data =
                verdicts.apply(node.lineage().local(view.target())).flatMap(verdict -> verdict.view(view.name()));
        List<CheckResult> results = Stream.concat(
                        data.stream()
                                .map(known -> new CheckResult(
                                        known.findings(), known.verification().assurance())),
                        Stream.of(node.definitions(), node.systemChecks()).map(check -> check.run(view)))
                .toList();
        Set<FindingCode> ignored = options.perView().apply(view.name()).ignored();
        Map<Boolean, List<Finding>> byIgnored =
                Finding.firstOfEach(results.stream()
                                .flatMap(result -> result.findings().stream())
                                .toList())
                        .stream()
                        .map(finding -> options.hideRowValues()
                                ? finding.withEvidence(finding.evidence().withoutRowValues())
                                : finding)
                        .collect(Collectors.partitioningBy(finding -> ignored.contains(finding.code())));
        List<Finding> findings = requireNonNull(byIgnored.get(false));
        List<Finding> dropped = requireNonNull(byIgnored.get(true));
        Stream<Assurance> ignoredDifferences = dropped.stream()
                .filter(finding ->
                        finding.code().isDataDifference() || finding.evidence().difference() != null)
                .map(finding -> Assurance.Inconclusive.of(
                        ReasonCode.IGNORED,
                        "its data differs, and the configuration ignores every "
                                + finding.code().label() + " finding"));
        Verification verification = StatusPolicy.verification(
                        Stream.concat(results.stream().map(CheckResult::assurance), ignoredDifferences)
                                .toList())
                .withLeftOut(ignored.stream()
                        .sorted()
                        .map(code -> new Omission(Omission.Kind.CHECK, code.label(), "the configuration ignores it"))
                        .toList());
        RefreshStatus refresh = node.systemChecks().refreshes().get(view.name());
        return new ViewReport(
                view.name().database(),
                view.name().name(),
                pipeline,
                verification,
                findings,
                List.of(),
                node.systemChecks().consumers().get(view.name()),
                refresh == null ? null : refresh.state());
    }

    private ViewReport withUpstream(MaterializedView view, Map<TableName, ViewReport> reports) {
        ViewReport report = requireNonNull(reports.get(view.name()));
        List<String> failing = node.lineage().dependsOn(view).stream()
                .filter(above -> !above.equals(view))
                .map(above -> reports.get(above.name()))
                .filter(above -> above != null && above.status() == Status.FAILING)
                .map(ViewReport::qualifiedName)
                .toList();
        return new ViewReport(
                report.database(),
                report.name(),
                report.pipeline(),
                report.verification(),
                report.findings(),
                failing,
                report.consumer(),
                report.refresh());
    }
}
