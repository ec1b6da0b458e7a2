package io.mvwatch.migrations.check;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.check.definition.DefinitionCheck;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.offline.EngineCatalog;
import io.mvwatch.engine.error.EngineException;
import java.util.List;

/** Runs the definition checks of an audit on the new schema, and reports the flaws that the old one did not have. */
final class NewFlaws {
    private final Runs runs;
    private final Results results;
    private final DefinitionCheck before;
    private final DefinitionCheck after;

    NewFlaws(Runs runs, Results results) {
        this.runs = runs;
        this.results = results;
        before = new DefinitionCheck(runs.before.lineage(), new EngineCatalog(runs.old.engine()));
        after = new DefinitionCheck(runs.after.lineage(), new EngineCatalog(runs.fresh.engine()));
    }

    void run(MaterializedView view) {
        if (after.run(view).assurance() instanceof Assurance.Inconclusive doubt) {
            results.doubt(view.name(), doubt.code(), doubt.why(), doubt.nextStep());
        }
        for (DefinitionIssue issue : after.issues(view)) {
            Finding finding = issue.finding();
            if (runs.before.view(view.name()).stream()
                    .flatMap(old -> before.issues(old).stream())
                    .map(DefinitionIssue::finding)
                    .noneMatch(old -> covers(old, finding))) {
                results.add(
                        view,
                        isRefuted(view, issue)
                                ? finding.withSeverity(Severity.INFO)
                                        .withCause("The rows that were given show no such case.")
                                : finding);
            } else if (!issue.isNote()) {
                results.leaveOut(
                        view.name(),
                        new Omission(
                                Omission.Kind.CHECK,
                                "its " + finding.code().label(),
                                "it had that flaw before these migrations",
                                List.of(finding.code())));
            }
        }
    }

    /** Whether a flaw, old or new, explains any difference in the view's rows. */
    boolean spoilsRows(MaterializedView view) {
        return after.issues(view).stream().anyMatch(issue -> issue.damage() != DefinitionIssue.Damage.NONE);
    }

    boolean isBroken(MaterializedView view) {
        return after.issues(view).stream()
                .anyMatch(issue -> issue.finding().severity() == Severity.CRITICAL
                        && issue.damage() == DefinitionIssue.Damage.ANY);
    }

    boolean collapsesKeys(MaterializedView view) {
        return after.issues(view).stream()
                .anyMatch(issue -> !issue.isNote() && issue.damage() == DefinitionIssue.Damage.COLLAPSED_KEYS);
    }

    private static boolean covers(Finding old, Finding finding) {
        return old.code() == finding.code()
                && old.severity().compareTo(finding.severity()) <= 0
                && old.summary().equals(finding.summary());
    }

    /** Made-up rows say nothing of the real ones, so only the user's can refute a warning. */
    private boolean isRefuted(MaterializedView view, DefinitionIssue issue) {
        try {
            return issue.refutation() != null
                    && runs.getsSuppliedRows(view)
                    && runs.fresh.engine().query(issue.refutation()).column(0).getLong(0) == 1;
        } catch (EngineException unanswered) {
            return false;
        }
    }
}
