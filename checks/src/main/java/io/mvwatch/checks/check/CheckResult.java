package io.mvwatch.checks.check;

import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.ReasonCode;
import java.util.List;

/** What one check says of one view. */
public record CheckResult(List<Finding> findings, Assurance assurance) {
    public static final CheckResult NOT_APPLICABLE = new CheckResult(List.of(), Assurance.NOT_APPLICABLE);

    public static CheckResult inconclusive(ReasonCode code, String why) {
        return new CheckResult(List.of(), Assurance.Inconclusive.of(code, why));
    }
}
