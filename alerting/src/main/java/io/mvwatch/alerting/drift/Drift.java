package io.mvwatch.alerting.drift;

import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reports recent changes of definition on the views that they touch. Whether a change does harm is for the checks to
 * say: it is added to the evidence of their {@code schema-drift} findings, and is otherwise only {@code info}.
 */
public final class Drift {
    public static final Duration REPORTED_FOR = Duration.ofHours(24);

    private final Map<String, DefinitionChange> latest = new HashMap<>();

    public Drift(List<DefinitionChange> newestFirst) {
        newestFirst.forEach(change -> latest.putIfAbsent(change.table(), change));
    }

    public ViewReport applyTo(ViewReport view) {
        List<DefinitionChange> changes =
                tables(view).stream().map(latest::get).filter(Objects::nonNull).toList();
        if (changes.isEmpty()) {
            return view;
        }
        if (view.findings().stream().anyMatch(Drift::isHarmful)) {
            return view.withFindings(view.findings().stream()
                    .map(finding -> isHarmful(finding) ? withChanges(finding, changes) : finding)
                    .toList());
        }
        return view.withFindings(
                Stream.concat(view.findings().stream(), changes.stream().map(Drift::notice))
                        .toList());
    }

    /** The view, its sources and its target: the tables whose definitions decide what it writes. */
    public static Set<String> tables(ViewReport view) {
        Set<String> tables = new LinkedHashSet<>(view.pipeline().sources());
        tables.add(view.qualifiedName());
        if (view.pipeline().target() != null) {
            tables.add(view.pipeline().target());
        }
        return tables;
    }

    private static boolean isHarmful(Finding finding) {
        return finding.code() == FindingCode.SCHEMA_DRIFT && finding.severity() != Severity.INFO;
    }

    private static Finding notice(DefinitionChange change) {
        Finding finding = Finding.of(
                FindingCode.SCHEMA_DRIFT,
                Severity.INFO,
                "changed " + change.table(),
                "The definition of " + change.table() + " changed at " + seenAt(change) + ".",
                "Nothing to do if the change was meant. This note closes after a day.");
        return withChanges(finding, List.of(change));
    }

    private static Finding withChanges(Finding finding, List<DefinitionChange> changes) {
        Evidence evidence = finding.evidence();
        List<Evidence.Fact> facts = new ArrayList<>(evidence.facts());
        for (DefinitionChange change : changes) {
            facts.add(Evidence.Fact.of(
                    "change to " + change.table() + " at " + seenAt(change), String.join("\n", change.diff())));
        }
        return finding.withEvidence(new Evidence(facts, evidence.difference(), evidence.witness(), evidence.query()));
    }

    private static Instant seenAt(DefinitionChange change) {
        return change.seenAt().truncatedTo(ChronoUnit.SECONDS);
    }
}
