package io.mvwatch.checks.verdict;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.compare.ComparisonSql;
import io.mvwatch.checks.compare.Mismatch;
import io.mvwatch.checks.compare.Range;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Suspicion;
import io.mvwatch.checks.plan.Axis;
import io.mvwatch.checks.plan.Comparison;
import io.mvwatch.checks.repair.Repair;
import io.mvwatch.checks.repair.Repairs;
import io.mvwatch.checks.slice.Cut;
import io.mvwatch.checks.slice.History;
import io.mvwatch.checks.slice.Ledger;
import io.mvwatch.checks.slice.Outcome;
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
    private final Ledger ledger;
    private final Faults faults;
    private final List<Fault> found;
    private final Summaries summaries;
    private final Evidences evidences;
    private final Causes causes;
    private final Repairs repairs;
    private final List<Suspicion> headroom;

    public DataFindings(Ledger ledger, ComparisonSql sql, Lineage lineage, Repairs repairs, boolean hideRowValues) {
        String target = lineage.displayName(sql.plan().target().name());
        this.ledger = ledger;
        this.repairs = repairs;
        faults = new Faults(ledger, sql.countsRows());
        found = faults.find();
        summaries = new Summaries(sql, target);
        evidences = new Evidences(sql, hideRowValues);
        causes = new Causes(faults, ledger.history(), lineage);
        headroom = Headroom.of(ledger, target);
    }

    /**
     * A flaw that explains a difference comes back as critical, with the difference as its evidence.
     *
     * @param flaws of the definitions of all the target's views: any of them spoils the rows that they share
     * @param hasHappened whether what a flaw depends on, such as the change of a joined table, has come about
     */
    public List<Finding> of(int feed, List<Suspicion> flaws, Predicate<Suspicion> hasHappened) {
        Explanations explanations = new Explanations(
                Stream.concat(headroom.stream(), flaws.stream()).toList(), hasHappened, narrowSums());
        Map<Suspicion, Map<Cut, Outcome>> explained = new LinkedHashMap<>();
        List<Finding> findings = new ArrayList<>();
        for (Fault whole : found) {
            Fault fault = whole.where(mismatch -> mismatch.involves(feed)).orElse(null);
            if (fault != null) {
                fault.slices()
                        .forEach((cut, outcome) -> explanations
                                .of(fault.code(), outcome.tally().mismatch())
                                .forEach(flaw -> explained
                                        .computeIfAbsent(
                                                flaw,
                                                unused -> new TreeMap<>(Comparator.comparingLong(
                                                        each -> each.range().from())))
                                        .put(cut, outcome)));
                fault.where(mismatch -> explanations.of(fault.code(), mismatch).isEmpty())
                        .ifPresent(rest -> findings.add(finding(rest, feed, flaws)));
            }
        }
        explained.forEach(
                (flaw, slices) -> findings.add(proven(flaw.finding(), new Fault(FindingCode.VALUE_MISMATCH, slices))));
        headroom.stream()
                .filter(flaw -> !explained.containsKey(flaw))
                .map(Suspicion::finding)
                .forEach(findings::add);
        return findings;
    }

    private Finding finding(Fault fault, int feed, List<Suspicion> flaws) {
        Causes.Cause cause = causes.of(fault, ledger.history().plan().feeds().get(feed));
        List<Evidence.Fact> facts = cause.mutation() == null
                ? List.of()
                : List.of(new Evidence.Fact("mutation", cause.mutation().command(), true));
        Repair repair = repair(fault, flaws);
        return new Finding(
                fault.code(),
                Severity.CRITICAL,
                "",
                summaries.of(fault),
                cause.sentence(),
                evidences.of(fault, facts),
                repair.advice(),
                repair.statements());
    }

    private Repair repair(Fault fault, List<Suspicion> flaws) {
        History history = ledger.history();
        if (Stream.concat(headroom.stream(), flaws.stream())
                .anyMatch(flaw ->
                        flaw.damage() != Suspicion.Damage.NONE && flaw.finding().severity() != Severity.INFO)) {
            return new Repair(
                    List.of(),
                    "No repair is offered until the definition is mended, since the rows would go wrong again.");
        }
        Axis axis = history.plan().axis();
        Map<Cut, Range> ranges = new LinkedHashMap<>();
        fault.slices().forEach((cut, outcome) -> {
            Mismatch mismatch = outcome.tally().mismatch();
            boolean whollyCompared = ledger.current(cut)
                    .filter(slice -> slice.conclusive() == slice.steps())
                    .isPresent();
            ranges.put(
                    cut,
                    axis == null || !whollyCompared
                            ? cut.range()
                            : new Range(mismatch.first(), mismatch.last() + axis.resolution()));
        });
        Repair repair = repairs.of(history, ranges, fault.mismatch());
        return ledger.isComplete() || repair.statements().isEmpty()
                ? repair
                : new Repair(
                        repair.statements(),
                        "Only part of history was compared, so the fault may reach further: audit with --full first. "
                                + repair.advice());
    }

    private Finding proven(Finding flaw, Fault fault) {
        Evidence data = evidences.of(fault, flaw.evidence().facts());
        String harm = summaries.of(fault);
        return new Finding(
                flaw.code(),
                Severity.CRITICAL,
                flaw.subject(),
                flaw.summary(),
                (flaw.cause() == null ? "" : flaw.cause() + " ") + "The data shows it: " + harm,
                new Evidence(data.facts(), data.difference(), flaw.evidence().witness(), data.query()),
                flaw.advice(),
                List.of());
    }

    private Set<String> narrowSums() {
        return ledger.history().plan().comparison() instanceof Comparison.Groups groups
                ? groups.measures().stream()
                        .filter(measure -> measure.limit().isPresent()
                                && measure.column().type().unwrapped().isInteger())
                        .map(measure -> measure.column().name())
                        .collect(toSet())
                : Set.of();
    }
}
