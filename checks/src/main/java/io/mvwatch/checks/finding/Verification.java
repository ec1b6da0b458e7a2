package io.mvwatch.checks.finding;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What all checks together established about a view, in the flat form that reports and the store hold. The figures are
 * those of {@link Coverage}, with {@code coverage} for the share that was compared key by key.
 *
 * @param reason why the view counts as not verified; absent if it was verified
 * @param reasonCode the kind of that reason; {@code nextStep} says what to do about it
 */
public record Verification(
        Method method,
        @Nullable String reason,
        @Nullable ReasonCode reasonCode,
        @Nullable String nextStep,
        double coverage,
        double totalled,
        long sourceRows,
        @Nullable Instant verifiedAt,
        List<SliceReport> slices,
        List<Omission> leftOut) {
    static Verification of(Coverage compared, Assurance.@Nullable Inconclusive doubt) {
        return new Verification(
                compared.method(),
                doubt == null ? null : doubt.why(),
                doubt == null ? null : doubt.code(),
                doubt == null ? null : doubt.nextStep(),
                compared.detailed(),
                compared.totalled(),
                compared.sourceRows(),
                compared.verifiedAt(),
                compared.slices(),
                compared.leftOut());
    }

    public static Verification none(ReasonCode code, String reason) {
        return of(Coverage.NONE, Assurance.Inconclusive.of(code, reason));
    }

    /** The same knowledge, which no longer counts as a verification. */
    public Verification withReason(ReasonCode code, String why) {
        return of(compared(), Assurance.Inconclusive.of(code, why));
    }

    public Verification withLeftOut(List<Omission> more) {
        return new Verification(
                method,
                reason,
                reasonCode,
                nextStep,
                coverage,
                totalled,
                sourceRows,
                verifiedAt,
                slices,
                compared().withLeftOut(more).leftOut());
    }

    /** The same knowledge, once the tables are found not to have changed. */
    public Verification unchangedAt(Instant time) {
        return new Verification(
                method,
                reason,
                reasonCode,
                nextStep,
                coverage,
                totalled,
                sourceRows,
                verifiedAt == null ? null : time,
                slices,
                leftOut);
    }

    public Coverage compared() {
        return new Coverage(method, coverage, totalled, sourceRows, verifiedAt, slices, leftOut);
    }

    /** The statement that this came from, for weighing it with those of other checks or nodes. */
    public Assurance assurance() {
        if (reason == null) {
            return new Assurance.Verified(compared());
        }
        ReasonCode code = requireNonNullElse(reasonCode, ReasonCode.NOT_COMPARED_YET);
        return new Assurance.Inconclusive(code, reason, requireNonNullElse(nextStep, code.nextStep()), compared());
    }
}
