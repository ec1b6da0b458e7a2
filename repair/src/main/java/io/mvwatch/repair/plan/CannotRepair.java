package io.mvwatch.repair.plan;

import static java.util.Objects.requireNonNull;

/** Why no repair is safe, as a clause. */
public final class CannotRepair extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public CannotRepair(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
