package io.mvwatch.checks.finding;

/** Why a view is not verified. The labels are part of the public contract. */
public enum ReasonCode implements Labelled {
    NOT_COMPARED_YET("Wait for the next round, or press Audit now."),
    NO_ROWS("Audit again once the source has rows."),
    /** The source or the target keeps no rows that can be read back. */
    NOT_STORED("Add a view that keeps the source's rows, or a count of them, in a MergeTree table."),
    /** The view's rows cannot be computed again, whatever the source holds. */
    NOT_REPEATABLE("Compare the target by hand, or move what cannot be computed again into a view of its own."),
    UNSUPPORTED("Compare the target by hand, and report the view's definition as one that mvwatch should support."),
    DEFINITION("Fix the view's definition, then audit again."),
    ACCESS("Give the audit's user the grants in config/grants.sql, and a row policy that shows every row."),
    RETENTION(
            "If old rows are removed on purpose, set the view's `since` to the first day that both tables hold in full."),
    UNSETTLED("Audit again when that work has finished, or raise audit.settle-time."),
    LIMIT("Audit with --full, which has no limit on time or rows."),
    METHODS_DISAGREE("Report this as a bug in mvwatch or in ClickHouse. Until then, audit with --method server."),
    IGNORED("Accept the one difference that is known, and take the code out of the view's `ignore`."),
    ERROR("Audit again. If the error stays, fix what it names.");

    private final String nextStep;

    ReasonCode(String nextStep) {
        this.nextStep = nextStep;
    }

    /** What usually helps, as a sentence. */
    public String nextStep() {
        return nextStep;
    }
}
