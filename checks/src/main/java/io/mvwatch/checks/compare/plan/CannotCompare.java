package io.mvwatch.checks.compare.plan;

import static java.util.Objects.requireNonNull;

/** Why rows cannot be compared, as a clause that can follow "not verified:". */
public final class CannotCompare extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public CannotCompare(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
