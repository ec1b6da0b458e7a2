package io.mvwatch.checks.check.kafka;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.check.CheckResult;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Carries the findings of earlier replays on. The newest messages soon leave a fault behind, so its own offsets are
 * replayed again, and it ends only when they agree.
 *
 * @param retained the committed offsets that the topics still hold
 * @param replay compares some offsets, all of which were meant for the target
 * @param dismissExpired whether to end the findings that can never be checked again
 */
record StandingFindings(List<Span> retained, Function<List<Span>, CheckResult> replay, boolean dismissExpired) {
    private static final String EXPIRED = "The topic no longer holds these messages, so this cannot be checked again. "
            + "Mend the rows from another copy if there is one, then press Audit now to end the finding.";

    /** The result of replaying the newest messages, with the earlier findings that still stand. */
    CheckResult addTo(CheckResult latest, List<Finding> earlier) {
        List<Finding> findings = new ArrayList<>();
        earlier.forEach(finding -> again(finding, latest).ifPresent(findings::add));
        for (Finding finding : latest.findings()) {
            List<Finding> alike = findings.stream()
                    .filter(other -> other.code() == finding.code())
                    .toList();
            // One that has expired stays for good, and must not hide a new fault.
            if (alike.stream().allMatch(other -> other.advice().equals(EXPIRED))) {
                findings.add(
                        alike.isEmpty()
                                ? finding
                                : renamed(
                                        finding,
                                        finding.subject() + " "
                                                + ReplayVerdict.offsets(finding)
                                                        .get(0)
                                                        .label()));
            }
        }
        return new CheckResult(findings, latest.assurance());
    }

    private Optional<Finding> again(Finding earlier, CheckResult latest) {
        if (earlier.advice().equals(EXPIRED)) {
            return expired(earlier);
        }
        List<Span> offsets = ReplayVerdict.offsets(earlier);
        List<Span> left = Span.common(offsets, retained);
        if (left.isEmpty()) {
            return expired(earlier);
        }
        boolean covered = withCode(latest, earlier)
                .filter(finding ->
                        Span.common(left, ReplayVerdict.offsets(finding)).equals(left))
                .isPresent();
        CheckResult result = covered ? latest : replay.apply(left);
        if (!(result.assurance() instanceof Assurance.Verified)) {
            return Optional.of(earlier);
        }
        Optional<Finding> found = withCode(result, earlier).map(finding -> renamed(finding, earlier.subject()));
        // If the messages that are left show less of the fault, the rest may lie in those that are gone.
        return left.equals(offsets)
                        || found.filter(finding -> keys(finding) >= keys(earlier))
                                .isPresent()
                ? found
                : expired(earlier);
    }

    private Optional<Finding> expired(Finding finding) {
        return Optional.of(finding.withRepair(EXPIRED, List.of(), null)).filter(unused -> !dismissExpired);
    }

    private static Optional<Finding> withCode(CheckResult result, Finding like) {
        return result.findings().stream()
                .filter(finding -> finding.code() == like.code())
                .findFirst();
    }

    private static long keys(Finding finding) {
        return requireNonNull(finding.evidence().difference()).keys();
    }

    private static Finding renamed(Finding finding, String subject) {
        return new Finding(
                finding.code(),
                finding.severity(),
                subject,
                finding.summary(),
                finding.cause(),
                finding.evidence(),
                finding.advice(),
                List.of(),
                null);
    }
}
