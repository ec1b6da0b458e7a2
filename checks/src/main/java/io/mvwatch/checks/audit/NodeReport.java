package io.mvwatch.checks.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.check.refresh.RefreshStatus;
import io.mvwatch.checks.finding.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Pipeline;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewKind;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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
        List<Finding> findings =
                new ArrayList<>(data.map(TargetVerdict.OfView::findings).orElse(List.of()));
        Set<String> measured = findings.stream()
                .filter(finding -> finding.subject().startsWith("headroom of "))
                .map(finding -> finding.subject().substring("headroom of ".length()))
                .collect(toSet());
        for (DefinitionIssue issue : node.issuesOf(view)) {
            boolean superseded = issue.finding().severity() == Severity.INFO
                    && !issue.columns().isEmpty()
                    && measured.containsAll(issue.columns());
            if (!superseded
                    && findings.stream()
                            .noneMatch(finding -> finding.code()
                                            == issue.finding().code()
                                    && finding.subject().equals(issue.finding().subject()))) {
                findings.add(issue.finding());
            }
        }
        for (Finding sign : node.systemChecks().of(view.name())) {
            findings.add(
                    options.hideRowValues() ? sign.withEvidence(sign.evidence().withoutRowValues()) : sign);
        }
        Set<FindingCode> ignored = options.perView().apply(view.name()).ignored();
        findings.removeIf(finding -> ignored.contains(finding.code()));
        Verification verification = data.map(TargetVerdict.OfView::verification)
                .orElseGet(() -> Verification.none(ReasonCode.NOT_COMPARED_YET, "its data has not been compared yet"));
        String unchecked = node.unchecked().get(view.name());
        if (unchecked != null && verification.reason() == null) {
            verification = verification.withReason(ReasonCode.UNSUPPORTED, unchecked);
        }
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
