package io.mvwatch.alerting.difference;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.ViewReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the differences that one view's acceptances cover out of its report, and lists the acceptances there. */
public record AcceptedDifferences(List<Acceptance> acceptances) {
    /** A view that fails only by accepted differences no longer counts as failing upstream of others. */
    public static AuditReport applyTo(AuditReport report, Function<ViewReport, List<Acceptance>> acceptances) {
        List<ViewReport> views = report.views().stream()
                .map(view -> new AcceptedDifferences(acceptances.apply(view)).applyTo(view))
                .toList();
        Set<String> passing = views.stream()
                .filter(view -> view.status() != Status.FAILING)
                .map(ViewReport::qualifiedName)
                .collect(toSet());
        return new AuditReport(
                report.server(),
                report.version(),
                report.startedAt(),
                report.duration(),
                views.stream()
                        .map(view -> view.withFailingUpstream(view.failingUpstream().stream()
                                .filter(name -> !passing.contains(name))
                                .toList()))
                        .toList(),
                report.leftOut());
    }

    /** A flaw of the definition stays, since it will spoil further rows. */
    public ViewReport applyTo(ViewReport view) {
        if (acceptances.isEmpty()) {
            return view;
        }
        return view.withFindings(view.findings().stream()
                        .filter(finding -> !(finding.code().isDataDifference() && covers(finding, view)))
                        .toList())
                .withVerification(view.verification()
                        .withLeftOut(acceptances.stream()
                                .map(accepted ->
                                        new Omission(Omission.Kind.ACCEPTED, accepted.describe(), accepted.reason()))
                                .toList()));
    }

    /** Whether it covers a finding that may no longer be reported, and every range that the finding ever had. */
    public boolean covers(Finding finding, DifferingRanges differing, ViewReport view) {
        List<TimeRange> accepted = acceptances.stream().map(Acceptance::extent).toList();
        return covers(finding, view) && differing.isWithin(new DifferingRanges(accepted, false));
    }

    private boolean covers(Finding finding, ViewReport view) {
        List<Acceptance> concerned = new ArrayList<>();
        // Of two that overlap only the later counts, or the same rows would be allowed twice.
        for (Acceptance acceptance : Lists.reverse(acceptances)) {
            if (acceptance.concerns(finding)
                    && concerned.stream().noneMatch(later -> later.extent().overlaps(acceptance.extent()))) {
                concerned.add(acceptance);
            }
        }
        TimeRange range = Ranges.of(finding);
        return concerned.stream()
                        .map(Acceptance::extent)
                        .reduce(Ranges::span)
                        .filter(span -> Ranges.encloses(span, range))
                        .isPresent()
                && Acceptance.differingSlices(range, view.verification().slices()).stream()
                        .allMatch(slice -> acceptances.stream().anyMatch(acceptance -> acceptance.allows(slice)))
                && fits(finding, view, concerned);
    }

    /** The findings of several nodes or comparisons share the size that was accepted for all of them. */
    private static boolean fits(Finding finding, ViewReport view, List<Acceptance> concerned) {
        List<Difference> differences = Stream.concat(
                        Stream.of(finding),
                        view.findings().stream()
                                .filter(other -> other.code() != finding.code()
                                        || !other.subject().equals(finding.subject())))
                .filter(each -> concerned.stream().anyMatch(acceptance -> acceptance.concerns(each)))
                .map(each -> each.evidence().difference())
                .filter(Objects::nonNull)
                .toList();
        List<String> columns = concerned.stream()
                .flatMap(acceptance -> acceptance.columns().stream())
                .toList();
        return !differences.isEmpty()
                && total(differences, Difference::rows) <= total(concerned, Acceptance::rows)
                && total(differences, Difference::keys) <= total(concerned, Acceptance::keys)
                && (columns.isEmpty() || differences.stream().allMatch(each -> columns.containsAll(each.columns())))
                && Double.isFinite(Math.min(total(concerned, Acceptance::rows), total(concerned, Acceptance::keys)));
    }

    /** A size that is not known, like a limit that is not set, counts as infinite. */
    private static <T> double total(List<T> items, Function<T, @Nullable Long> size) {
        return items.stream()
                .map(size)
                .mapToDouble(each -> each == null ? Double.POSITIVE_INFINITY : each)
                .sum();
    }
}
