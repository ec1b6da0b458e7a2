package io.mvwatch.checks.finding;

import java.util.List;

/** The verdict on a view, worst first. */
public enum Status implements Labelled {
    FAILING,
    AT_RISK,
    UNVERIFIED,
    HEALTHY;

    public static Status of(List<Finding> findings, boolean verified) {
        if (findings.stream().anyMatch(finding -> finding.severity() == Severity.CRITICAL)) {
            return FAILING;
        }
        if (findings.stream().anyMatch(finding -> finding.severity() == Severity.WARNING)) {
            return AT_RISK;
        }
        return verified ? HEALTHY : UNVERIFIED;
    }
}
