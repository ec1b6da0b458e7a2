package io.mvwatch.checks.finding;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The one place that decides a view's status. A view is healthy only on evidence, never for lack of a doubt. */
public final class StatusPolicy {
    private StatusPolicy() {}

    /** A view is verified if some check verified its data and no check was inconclusive. */
    public static Verification verification(List<Assurance> assurances) {
        Optional<Coverage> verified = assurances.stream()
                .filter(Assurance.Verified.class::isInstance)
                .map(assurance -> ((Assurance.Verified) assurance).coverage())
                .findFirst();
        Optional<Assurance.Inconclusive> doubt = assurances.stream()
                .filter(Assurance.Inconclusive.class::isInstance)
                .map(Assurance.Inconclusive.class::cast)
                .min(Comparator.comparing(inconclusive -> inconclusive.code() != ReasonCode.ERROR));
        if (verified.isPresent() && doubt.isEmpty()) {
            return Verification.of(verified.get(), null);
        }
        Assurance.Inconclusive reason = doubt.orElse(
                Assurance.Inconclusive.of(ReasonCode.NOT_COMPARED_YET, "its data has not been compared yet"));
        Coverage compared = verified.or(() -> assurances.stream()
                        .filter(Assurance.Inconclusive.class::isInstance)
                        .map(assurance -> ((Assurance.Inconclusive) assurance).coverage())
                        .filter(coverage -> !coverage.equals(Coverage.NONE))
                        .findFirst())
                .orElse(Coverage.NONE);
        return Verification.of(compared, reason);
    }

    public static Status status(List<Finding> findings, Verification verification) {
        if (findings.stream().anyMatch(finding -> finding.severity() == Severity.CRITICAL)) {
            return Status.FAILING;
        }
        if (findings.stream().anyMatch(finding -> finding.severity() == Severity.WARNING)) {
            return Status.AT_RISK;
        }
        return verification.reason() == null ? Status.HEALTHY : Status.UNVERIFIED;
    }
}
