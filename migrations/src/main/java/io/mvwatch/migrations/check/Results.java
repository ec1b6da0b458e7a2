package io.mvwatch.migrations.check;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.migrations.files.Location;
import io.mvwatch.migrations.files.Migration;
import io.mvwatch.migrations.files.Migrations;
import io.mvwatch.migrations.report.LocatedFinding;
import io.mvwatch.migrations.run.Problem;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects what the checks find out about each view. */
final class Results {
    private final ListMultimap<TableName, LocatedFinding> findings = ArrayListMultimap.create();
    private final Map<TableName, Assurance.Inconclusive> doubts = new HashMap<>();
    private final SetMultimap<TableName, Omission> leftOut = LinkedHashMultimap.create();
    private final Map<String, Set<FindingCode>> accepted;
    private final Blame blame;

    Results(Migrations migrations, Blame blame) {
        this.accepted = migrations.added().stream().collect(toMap(Migration::file, Migration::accepted));
        this.blame = blame;
    }

    void add(MaterializedView view, Finding finding) {
        add(view.name(), finding, blame.of(view, finding.code()).orElse(null));
    }

    void add(TableName view, Finding finding, @Nullable Location location) {
        boolean isAccepted = location != null
                && finding.severity() != Severity.INFO
                && accepted.getOrDefault(location.file(), Set.of()).contains(finding.code());
        findings.put(
                view,
                new LocatedFinding(
                        isAccepted
                                ? finding.withSeverity(Severity.INFO).withCause("A comment in the file accepts this.")
                                : finding,
                        location));
    }

    /** Adds rows to the first warning that has none. */
    void show(TableName view, Predicate<Finding> wanted, Difference difference) {
        List<LocatedFinding> own = findings.get(view);
        IntStream.range(0, own.size())
                .filter(index -> wanted.test(own.get(index).finding())
                        && own.get(index).finding().evidence().equals(Evidence.NONE))
                .findFirst()
                .ifPresent(index -> own.set(
                        index,
                        new LocatedFinding(
                                own.get(index).finding().withEvidence(new Evidence(List.of(), difference, null, null)),
                                own.get(index).location())));
    }

    void removeNote(TableName view, FindingCode code, String subject) {
        findings.get(view)
                .removeIf(located -> located.finding().severity() == Severity.INFO
                        && located.finding().code() == code
                        && located.finding().subject().equals(subject));
    }

    /** The first doubt about a view stands. */
    void doubt(TableName view, ReasonCode code, String why, String nextStep) {
        doubts.putIfAbsent(view, Assurance.Inconclusive.of(code, why).withNextStep(nextStep));
    }

    void doubt(TableName view, Problem problem) {
        doubt(
                view,
                problem.isRefusal() ? ReasonCode.ERROR : ReasonCode.UNSUPPORTED,
                problem.reason(),
                !problem.isRefusal()
                        ? "Review this view by hand, or run the migrations on a test server and audit that."
                        : problem.step() == null
                                ? "If the made-up rows are at fault, give rows of your own with --insert TABLE=FILE."
                                : "If it needs a table that no migration creates, give a file that does first. If it needs another database, give --database.");
    }

    void leaveOut(TableName view, Omission omission) {
        leftOut.put(view, omission);
    }

    List<LocatedFinding> findings(TableName view) {
        return findings.get(view).stream()
                .sorted(Comparator.comparing(located -> located.finding().severity()))
                .toList();
    }

    Set<TableName> withFindings() {
        return findings.keySet();
    }

    boolean has(TableName view, Predicate<Finding> wanted) {
        return findings.get(view).stream().map(LocatedFinding::finding).anyMatch(wanted);
    }

    Optional<Assurance.Inconclusive> doubt(TableName view) {
        return Optional.ofNullable(doubts.get(view));
    }

    List<Omission> leftOut(TableName view) {
        return List.copyOf(leftOut.get(view));
    }
}
