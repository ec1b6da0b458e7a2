package io.mvwatch.agent.cli;

import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Status;

/** The exit codes of every command. They are part of the public contract. */
final class ExitCode {
    static final int NOTHING_FAILING = 0;
    static final int FAILING = 1;
    static final int COULD_NOT_RUN = 2;
    static final int UNSUPPORTED = 3;

    private ExitCode() {}

    /** Failing if some view has the status {@code failOn} or a worse one. Else an error that kept a view from being checked counts. */
    static int of(AuditReport report, Status failOn) {
        if (report.views().stream().anyMatch(view -> view.status().compareTo(failOn) <= 0)) {
            return FAILING;
        }
        return report.views().stream().anyMatch(view -> view.verification().reasonCode() == ReasonCode.ERROR)
                ? COULD_NOT_RUN
                : NOTHING_FAILING;
    }
}
