package io.mvwatch.checks.finding;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * A range, a column or a check that the audit left out, and why.
 *
 * @param codes for a check, the findings that were not looked for
 */
public record Omission(
        Kind kind,
        String what,
        String why,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<FindingCode> codes) {
    public enum Kind implements Labelled {
        RANGE,
        COLUMN,
        CHECK,
        /** A way of comparing, or a bound on its cost, that could not be kept to. */
        METHOD,
        /** A known difference that someone has accepted. */
        ACCEPTED
    }

    public Omission {
        codes = List.copyOf(requireNonNullElse(codes, List.of()));
    }

    public Omission(Kind kind, String what, String why) {
        this(kind, what, why, List.of());
    }
}
