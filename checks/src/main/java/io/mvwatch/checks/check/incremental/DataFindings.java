package io.mvwatch.checks.check.incremental;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.ComparisonSql;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.sampling.Outcome;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.compare.sampling.SliceTracker;
import io.mvwatch.checks.compare.sampling.TableRanges;
import io.mvwatch.checks.finding.DefinitionIssue;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.repair.Repair;
import io.mvwatch.checks.repair.Repairs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The findings that the compared slices of one target give for each of its views. */
public final class DataFindings {
    private final SliceTracker tracker;
    private final Faults faults;
    private final List<Fault> found;
    private final Summaries summaries;
    private final Evidences evidences;
    private final Causes causes;
    private final Repairs repairs;
    private final List<DefinitionIssue> headroom;

    public DataFindings(
            SliceTracker tracker, ComparisonSql sql, Lineage lineage, Repairs repairs, boolean hideRowValues) {
        String target = lineage.displayName(sql.plan().target().name());
        this.tracker = tracker;
        this.repairs = repairs;
        faults = new Faults(tracker, sql.countsRows());
        found = faults.find();
        summaries = new Summaries(sql, target);
        evidences = new Evidences(sql, hideRowValues);
        causes = new Causes(faults, tracker.history(), lineage);
        headroom = Headroom.of(tracker, target);
    }

    /**
     * A flaw that explains a difference comes back as critical, with the difference as its evidence.
     *
     * @param issues of the definitions of all the target's views: any of them spoils the rows that they share
     * @param hasHappened whether what a flaw depends on, such as the change of a joined table, has come about
     */
    public List<Finding> of(int input, List<DefinitionIssue> issues, Predicate<DefinitionIssue> hasHappened) {
        Explanations explanations = new Explanations(
                Stream.concat(headroom.stream(), issues.stream()).toList(), hasHappened, narrowSums());
        Map<DefinitionIssue, Map<Slice, Outcome>> explained = new LinkedHashMap<>();
        List<Finding> findings = new ArrayList<>();
        for (Fault whole : found) {
            Fault fault = whole.where(mismatch -> mismatch.involves(input)).orElse(null);
            if (fault != null) {
                fault.slices()
                        .forEach((cut, outcome) -> explanations
                                .of(fault.code(), outcome.counts().mismatch())
                                .forEach(issue -> explained
                                        .computeIfAbsent(
                                                issue,
                                                unused -> new TreeMap<>(Comparator.comparingLong(
                                                        each -> each.range().from())))
                                        .put(cut, outcome)));
                fault.where(mismatch -> explanations.of(fault.code(), mismatch).isEmpty())
                        .ifPresent(rest -> findings.add(finding(rest, input, issues)));
            }
        }
        explained.forEach((issue, slices) ->
                findings.add(proven(issue.finding(), new Fault(FindingCode.VALUE_MISMATCH, slices))));
        headroom.stream()
                .filter(issue -> !explained.containsKey(issue))
                .map(DefinitionIssue::finding)
                .forEach(findings::add);
        return findings;
    }

    private Finding finding(Fault fault, int input, List<DefinitionIssue> issues) {
        Causes.Cause cause = causes.of(fault, tracker.history().plan().inputs().get(input));
        List<Evidence.Fact> facts = cause.mutation() == null
                ? List.of()
                : List.of(new Evidence.Fact("mutation", cause.mutation().command(), true));
        Repair repair = repair(fault, issues);
        return new Finding(
                fault.code(),
                Severity.CRITICAL,
                "",
                summaries.of(fault),
                cause.sentence(),
                evidences.of(fault, facts),
                repair.advice(),
                repair.statements(),
                null);
    }

    private Repair repair(Fault fault, List<DefinitionIssue> issues) {
        TableRanges history = tracker.history();
        if (Stream.concat(headroom.stream(), issues.stream())
                .anyMatch(issue -> issue.damage() != DefinitionIssue.Damage.NONE
                        && issue.finding().severity() != Severity.INFO)) {
            return new Repair(
                    List.of(),
                    "No repair is offered until the definition is mended, since the rows would go wrong again.");
        }
        TimeKey timeKey = history.plan().timeKey();
        Map<Slice, Range> ranges = new LinkedHashMap<>();
        fault.slices().forEach((cut, outcome) -> {
            Mismatch mismatch = outcome.counts().mismatch();
            boolean whollyCompared = tracker.current(cut)
                    .filter(slice -> slice.conclusive() == slice.steps())
                    .isPresent();
            ranges.put(
                    cut,
                    timeKey == null || !whollyCompared
                            ? cut.range()
                            : new Range(mismatch.first(), mismatch.last() + timeKey.resolution()));
        });
        Repair repair = repairs.of(history, ranges, fault.mismatch());
        return tracker.isComplete() || repair.statements().isEmpty()
                ? repair
                : new Repair(
                        repair.statements(),
                        "Only part of history was compared, so the fault may reach further: audit with --full first. "
                                + repair.advice());
    }

    private Finding proven(Finding issue, Fault fault) {
        Evidence data = evidences.of(fault, issue.evidence().facts());
        String harm = summaries.of(fault);
        return new Finding(
                issue.code(),
                Severity.CRITICAL,
                issue.subject(),
                issue.summary(),
                (issue.cause() == null ? "" : issue.cause() + " ") + "The data shows it: " + harm,
                new Evidence(data.facts(), data.difference(), issue.evidence().witness(), data.query()),
                issue.advice(),
                List.of(),
                null);
    }

    private Set<String> narrowSums() {
        return tracker.history().plan().comparison() instanceof Comparison.Groups groups
                ? groups.measures().stream()
                        .filter(measure -> measure.limit().isPresent()
                                && measure.column().type().unwrapped().isInteger())
                        .map(measure -> measure.column().name())
                        .collect(toSet())
                : Set.of();
    }
}
