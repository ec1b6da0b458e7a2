package io.mvwatch.checks.finding;

/** What one check established about a view, apart from its findings. */
public sealed interface Assurance {
    /** The check does not concern this view, or could only ever raise findings. */
    Assurance NOT_APPLICABLE = new NotApplicable();

    /** The definition is free of every flaw but those that were reported. */
    Assurance DEFINITION_CHECKED = new DefinitionChecked();

    record NotApplicable() implements Assurance {}

    record DefinitionChecked() implements Assurance {}

    /** The target's data agrees wherever both sides can know, but for the findings. */
    record Verified(Coverage coverage) implements Assurance {}

    /**
     * The check cannot vouch for the view.
     *
     * @param why a clause that can follow "not verified:"
     * @param nextStep a sentence; SQL may follow on further lines
     * @param coverage what was compared nevertheless
     */
    record Inconclusive(ReasonCode code, String why, String nextStep, Coverage coverage) implements Assurance {
        public static Inconclusive of(ReasonCode code, String why) {
            return new Inconclusive(code, why, code.nextStep(), Coverage.NONE);
        }

        public Inconclusive withNextStep(String step) {
            return new Inconclusive(code, why, step, coverage);
        }

        public Inconclusive withCoverage(Coverage compared) {
            return new Inconclusive(code, why, nextStep, compared);
        }
    }
}
