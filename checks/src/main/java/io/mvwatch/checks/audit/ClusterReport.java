package io.mvwatch.checks.audit;

import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Coverage;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.StatusPolicy;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Merges what the nodes of a cluster say of their views. A view is only as good as its worst node. */
record ClusterReport(Map<String, List<ViewReport>> byNode, Map<String, String> deadNodes) {
    List<ViewReport> views() {
        if (byNode.size() == 1 && deadNodes.isEmpty()) {
            return byNode.values().iterator().next();
        }
        Map<List<String>, Map<String, ViewReport>> byView = new LinkedHashMap<>();
        byNode.forEach((node, views) -> views.forEach(
                view -> byView.computeIfAbsent(List.of(view.database(), view.name()), unused -> new LinkedHashMap<>())
                        .put(node, view)));
        return byView.values().stream().map(this::merged).toList();
    }

    private ViewReport merged(Map<String, ViewReport> onNodes) {
        ViewReport first = onNodes.values().iterator().next();
        List<Finding> findings = new ArrayList<>(drift(onNodes));
        Map<Finding, List<String>> nodesOf = new LinkedHashMap<>();
        onNodes.forEach((node, view) -> view.findings()
                .forEach(finding -> nodesOf.computeIfAbsent(finding, unused -> new ArrayList<>())
                        .add(node)));
        nodesOf.forEach((finding, nodes) -> findings.add(on(nodes, finding)));
        return new ViewReport(
                first.database(),
                first.name(),
                first.pipeline(),
                verification(onNodes),
                findings,
                onNodes.values().stream()
                        .flatMap(view -> view.failingUpstream().stream())
                        .distinct()
                        .toList(),
                onNodes.values().stream()
                        .map(ViewReport::consumer)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null),
                onNodes.values().stream()
                        .map(ViewReport::refresh)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }

    private static Finding on(List<String> nodes, Finding finding) {
        String where = String.join(", ", nodes);
        return new Finding(
                finding.code(),
                finding.severity(),
                finding.subject() + "@" + nodes.get(0),
                "On " + where + ": " + finding.summary(),
                finding.cause(),
                finding.evidence(),
                finding.repair().isEmpty() ? finding.advice() : finding.advice() + " Run it on " + nodes.get(0) + ".",
                finding.repair(),
                finding.repairCommand());
    }

    private List<Finding> drift(Map<String, ViewReport> onNodes) {
        List<Finding> findings = new ArrayList<>();
        List<String> lacking = byNode.keySet().stream()
                .filter(node -> !onNodes.containsKey(node))
                .toList();
        if (!lacking.isEmpty()) {
            findings.add(Finding.of(
                    FindingCode.SCHEMA_DRIFT,
                    Severity.WARNING,
                    "missing on a node",
                    "The view does not exist on " + String.join(", ", lacking)
                            + ", so inserts there never reach its target.",
                    "Create it on every node, with ON CLUSTER, and backfill what those nodes have missed."));
        }
        // The column list is left out: it only records the source's types when the view was made.
        Function<ViewReport, String> meaning = view ->
                view.pipeline().definition().replaceFirst("(?s) \\(`.*?\\)(?= (ENGINE|DEFINER|SQL SECURITY|AS) )", "");
        if (onNodes.values().stream().map(meaning).distinct().count() > 1) {
            Evidence.Fact[] definitions = onNodes.entrySet().stream()
                    .map(entry -> Evidence.Fact.of(entry.getKey(), meaning.apply(entry.getValue())))
                    .toArray(Evidence.Fact[]::new);
            findings.add(Finding.of(
                            FindingCode.SCHEMA_DRIFT,
                            Severity.WARNING,
                            "differs between nodes",
                            "The view is defined differently on " + String.join(", ", onNodes.keySet()) + ".",
                            "Give it one definition with ALTER TABLE … ON CLUSTER … MODIFY QUERY.")
                    .withEvidence(Evidence.of(null, definitions)));
        }
        return findings;
    }

    private Verification verification(Map<String, ViewReport> onNodes) {
        // Replicas share one verdict, which counts once. A shard that is known to be empty has no share to verify.
        List<Verification> shares = onNodes.values().stream()
                .map(ViewReport::verification)
                .distinct()
                .toList();
        boolean anyRows = shares.stream().anyMatch(share -> share.reasonCode() != ReasonCode.NO_ROWS);
        List<Assurance> assurances = new ArrayList<>(List.of(new Assurance.Verified(coverage(shares))));
        deadNodes.forEach((node, error) -> assurances.add(
                Assurance.Inconclusive.of(ReasonCode.ERROR, "the share of " + node + " was not checked: " + error)));
        onNodes.forEach((node, view) -> {
            if (view.verification().assurance() instanceof Assurance.Inconclusive doubt
                    && !(anyRows && doubt.code() == ReasonCode.NO_ROWS)) {
                assurances.add(Assurance.Inconclusive.of(doubt.code(), "on " + node + ", " + doubt.why())
                        .withNextStep(doubt.nextStep()));
            }
        });
        return StatusPolicy.verification(assurances);
    }

    private Coverage coverage(List<Verification> shares) {
        long compared = shares.stream().mapToLong(Verification::sourceRows).sum();
        double comparable = shares.stream()
                .filter(share -> share.coverage() > 0)
                .mapToDouble(share -> share.sourceRows() / share.coverage())
                .sum();
        double reached = (double) byNode.size() / (byNode.size() + deadNodes.size());
        return new Coverage(
                shares.stream()
                        .map(Verification::method)
                        .filter(method -> method != Method.NONE)
                        .max(Comparator.naturalOrder())
                        .orElse(Method.NONE),
                comparable == 0 ? 0 : reached * Math.min(1, compared / comparable),
                reached
                        * shares.stream()
                                .filter(share -> share.reasonCode() != ReasonCode.NO_ROWS)
                                .mapToDouble(Verification::totalled)
                                .average()
                                .orElse(0),
                compared,
                shares.stream()
                        .map(Verification::verifiedAt)
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                slices(shares),
                shares.stream()
                        .flatMap(share -> share.leftOut().stream())
                        .distinct()
                        .toList());
    }

    private static List<SliceReport> slices(List<Verification> shares) {
        List<SliceReport.State> worstFirst = List.of(
                SliceReport.State.DIFFERS,
                SliceReport.State.UNSETTLED,
                SliceReport.State.NOT_CHECKED,
                SliceReport.State.CANNOT_CHECK,
                SliceReport.State.TOTALS_AGREE,
                SliceReport.State.AGREES);
        Map<Instant, SliceReport> byStart = new TreeMap<>();
        shares.stream()
                .flatMap(share -> share.slices().stream())
                .forEach(slice -> byStart.merge(
                        slice.range() == null ? Instant.EPOCH : slice.range().from(),
                        slice,
                        (one, other) -> new SliceReport(
                                one.range(),
                                worstFirst.indexOf(one.state()) <= worstFirst.indexOf(other.state())
                                        ? one.state()
                                        : other.state(),
                                one.sourceRows() + other.sourceRows(),
                                one.expectedRows() + other.expectedRows(),
                                one.actualRows() + other.actualRows(),
                                one.checkedAt(),
                                Stream.concat(one.differingColumns().stream(), other.differingColumns().stream())
                                        .distinct()
                                        .toList())));
        return List.copyOf(byStart.values());
    }
}
