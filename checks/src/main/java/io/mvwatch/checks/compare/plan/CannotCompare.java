package io.mvwatch.checks.compare.plan;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.ReasonCode;

/** Why rows cannot be compared, as a clause that can follow "not verified:". */
public final class CannotCompare extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ReasonCode code;
    private final String nextStep;

    public CannotCompare(ReasonCode code, String reason) {
        this(code, reason, code.nextStep());
    }

    public CannotCompare(ReasonCode code, String reason, String nextStep) {
        super(reason, null, false, false);
        this.code = code;
        this.nextStep = nextStep;
    }

    public String reason() {
        return requireNonNull(getMessage());
    }

    public Assurance.Inconclusive inconclusive() {
        return Assurance.Inconclusive.of(code, reason()).withNextStep(nextStep);
    }
}
