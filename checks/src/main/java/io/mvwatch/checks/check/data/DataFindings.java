package io.mvwatch.checks.check.data;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.catalog.DdlScope;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.check.Discrepancy;
import io.mvwatch.checks.compare.parts.Mutation;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.SourceMirror;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.run.ComparedTarget;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The findings that the compared slices of one target give for each of its views. */
public final class DataFindings {
    private static final String BOTH_READINGS =
            "Either the target is wrong, or it is the only record of rows that the source has lost or changed since.";

    /** The findings of one view, and the ranges behind those that state a difference. */
    public record OfView(List<Finding> findings, List<Discrepancy> discrepancies) {}

    private final ComparedTarget compared;
    private final int level;
    private final DifferenceClassifier classifier;
    private final List<DifferingSlices> differences;
    private final DifferenceText text;
    private final Causes causes;
    private final List<DefinitionIssue> headroom;

    /**
     * @param level how many tables above the views' own sources the rows were read
     * @param reported ranges whose differences a comparison further down has found already
     */
    public DataFindings(ComparedTarget compared, Lineage lineage, int level, List<Range> reported) {
        String target =
                lineage.displayName(lineage.local(compared.plan().target().name()));
        this.compared = compared;
        this.level = level;
        classifier = new DifferenceClassifier(compared);
        differences = classifier.classify().stream()
                .flatMap(difference ->
                        difference
                                .where((slice, mismatch) -> reported.stream().noneMatch(slice.range()::overlaps))
                                .stream())
                .toList();
        text = new DifferenceText(compared, target);
        causes = new Causes(compared, classifier, lineage);
        headroom = level == 0 ? Headroom.of(compared, target, new DdlScope(lineage)) : List.of();
    }

    public boolean isEmpty() {
        return differences.isEmpty();
    }

    /**
     * A flaw that explains a difference comes back as critical, with the difference as its evidence.
     *
     * @param issues of the definitions of all the target's views: any of them spoils the rows that they share
     */
    public OfView of(MaterializedView view, List<DefinitionIssue> issues) {
        List<Integer> inputs = compared.plan().inputsOf(view);
        IssueAttribution attribution = new IssueAttribution(
                Stream.concat(headroom.stream(), issues.stream()).toList(), classifier, narrowSums());
        Map<DefinitionIssue, DifferingSlices> explained = new LinkedHashMap<>();
        List<Finding> findings = new ArrayList<>();
        List<Discrepancy> discrepancies = new ArrayList<>();
        for (DifferingSlices all : differences) {
            DifferingSlices own = all.where((slice, mismatch) -> inputs.stream().anyMatch(mismatch::involves))
                    .orElse(null);
            if (own == null) {
                continue;
            }
            own.slices()
                    .forEach((slice, mismatch) -> attribution
                            .explaining(own, mismatch)
                            .forEach(issue -> explained.merge(
                                    issue,
                                    new DifferingSlices(FindingCode.VALUE_MISMATCH, Map.of(slice, mismatch)),
                                    DifferingSlices::plus)));
            own.where((slice, mismatch) -> attribution.explaining(own, mismatch).isEmpty())
                    .ifPresent(rest -> {
                        Optional<DefinitionIssue> cause = attribution.possibleCause();
                        Finding finding = observation(
                                cause.isPresent()
                                                || issues.stream()
                                                        .anyMatch(issue -> !issue.isNote()
                                                                && issue.damage()
                                                                        == DefinitionIssue.Damage.COLLAPSED_KEYS)
                                        ? withoutClaimedCause(rest)
                                        : rest,
                                inputs.stream()
                                        .filter(rest.mismatch()::involves)
                                        .findFirst()
                                        .orElseThrow(),
                                cause);
                        findings.add(finding);
                        discrepancies.addAll(discrepancies(rest, finding));
                        cause.filter(issue -> issue.finding().severity() == Severity.CRITICAL)
                                .ifPresent(issue -> explained.putIfAbsent(issue, rest));
                    });
        }
        explained.forEach((issue, slices) -> findings.add(proven(issue.finding(), slices)));
        headroom.stream()
                .filter(issue -> !explained.containsKey(issue))
                .map(DefinitionIssue::finding)
                .forEach(findings::add);
        return new OfView(findings, discrepancies);
    }

    /** Beside a flaw that loses rows, only a start of history that is wholly absent still points to a missing backfill. */
    private DifferingSlices withoutClaimedCause(DifferingSlices difference) {
        return difference.code() == FindingCode.POPULATE_GAP
                        && (compared.plan().timeKey() == null
                                || difference.first().targetRows() > 0)
                ? new DifferingSlices(FindingCode.MISSING_ROWS, difference.slices())
                : difference;
    }

    private Set<String> narrowSums() {
        return compared.plan().comparison() instanceof Comparison.Groups groups
                ? groups.measures().stream()
                        .filter(measure -> measure.limit().isPresent()
                                && measure.column().type().unwrapped().isInteger())
                        .map(measure -> measure.column().name())
                        .collect(toSet())
                : Set.of();
    }

    private Finding observation(DifferingSlices difference, int input, Optional<DefinitionIssue> issue) {
        Causes.Cause cause = causes.of(difference, input, issue);
        Mutation mutation = cause.mutation();
        ViewInput from = compared.plan().inputs().get(input);
        // A copy that is sorted by a column which an update has changed may be meant to list the row under both values.
        boolean mayBeMeant = difference.code() == FindingCode.SURPLUS_ROWS
                && compared.plan().comparison() instanceof Comparison.Latest
                && SourceMirror.onlyKeysMove(from, compared.plan().target());
        return Finding.of(
                        difference.code(),
                        mayBeMeant ? Severity.WARNING : Severity.CRITICAL,
                        level == 0 ? "" : "upstream " + level,
                        text.summary(difference),
                        difference.isMissing() ? "Remove the cause, then add the rows." : BOTH_READINGS)
                .withCause(cause.sentence())
                .withEvidence(text.evidence(
                        difference,
                        mutation == null
                                ? List.of()
                                : List.of(new Evidence.Fact("mutation", mutation.command(), true))));
    }

    private List<Discrepancy> discrepancies(DifferingSlices difference, Finding finding) {
        TimeKey timeKey = compared.plan().timeKey();
        return difference.slices().entrySet().stream()
                .map(slice -> {
                    Mismatch mismatch = slice.getValue();
                    boolean exact = compared.tracker()
                            .current(slice.getKey())
                            .filter(known -> known.settled() == known.steps())
                            .isPresent();
                    return new Discrepancy(
                            finding.code(),
                            finding.subject(),
                            level,
                            exact && timeKey != null
                                    ? new Range(mismatch.first(), mismatch.last() + timeKey.resolution())
                                    : slice.getKey().range(),
                            mismatch);
                })
                .toList();
    }

    private Finding proven(Finding issue, DifferingSlices difference) {
        Evidence data = text.evidence(difference, issue.evidence().facts());
        return issue.withSeverity(Severity.CRITICAL)
                .withCause((issue.cause() == null ? "" : issue.cause() + " ") + "The data shows it: "
                        + text.summary(difference))
                .withEvidence(new Evidence(
                        data.facts(), data.difference(), issue.evidence().witness(), data.query()));
    }
}
