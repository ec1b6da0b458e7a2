package io.mvwatch.checks.report;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.ViewReport;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Folds what was left out of many views into one note. */
final class LeftOutSummary {
    private LeftOutSummary() {}

    /** Whether every report lists it in full, since someone chose not to hear of a difference. */
    static boolean isAlwaysListed(Omission omission) {
        return omission.kind() == Omission.Kind.ACCEPTED || omission.kind() == Omission.Kind.CHECK;
    }

    /** Empty if nothing was folded. */
    static Optional<String> of(List<ViewReport> views) {
        Map<Omission.Kind, Long> omissions = views.stream()
                .flatMap(view -> view.verification().leftOut().stream())
                .collect(groupingBy(Omission::kind, counting()));
        long columns = omissions.getOrDefault(Omission.Kind.COLUMN, 0L);
        long ranges = omissions.getOrDefault(Omission.Kind.RANGE, 0L);
        long notes = omissions.getOrDefault(Omission.Kind.METHOD, 0L)
                + views.stream()
                        .flatMap(view -> view.findings().stream())
                        .filter(finding -> finding.severity() == Severity.INFO)
                        .count();
        String left = Stream.of(Figures.count(columns, "column"), Figures.count(ranges, "time range"))
                .filter(figure -> !figure.startsWith("0"))
                .collect(joining(" and "));
        String text = (left.isEmpty() ? "" : "Left out of the comparison: " + left + ". ")
                + (notes == 0 ? "" : Figures.count(notes, "note") + (notes == 1 ? " is" : " are") + " not shown. ");
        return text.isEmpty()
                ? Optional.empty()
                : Optional.of(text + "Add --verbose to list " + (columns + ranges + notes == 1 ? "it." : "them."));
    }
}
