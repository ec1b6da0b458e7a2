package io.mvwatch.checks.check.incremental;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.finding.DefinitionIssue;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the flaws of a definition that account for a difference in the data. */
record Explanations(List<DefinitionIssue> issues, Predicate<DefinitionIssue> hasHappened, Set<String> sums) {
    /** Empty unless flaws explain all of it. A flaw that is only a note explains no rows that are lost or added. */
    List<DefinitionIssue> of(FindingCode code, Mismatch mismatch) {
        boolean missing = code == FindingCode.MISSING_ROWS || code == FindingCode.POPULATE_GAP;
        Optional<DefinitionIssue> whole = issues.stream()
                .filter(hasHappened)
                .filter(issue -> switch (issue.damage()) {
                    case NONE, COLUMNS -> false;
                    case MISSING_ROWS -> missing;
                    case SURPLUS_ROWS -> code == FindingCode.SURPLUS_ROWS;
                    case ANY ->
                        issue.finding().code() == FindingCode.DUPLICATE_VIEW
                                ? code == FindingCode.SURPLUS_ROWS
                                : !isNote(issue)
                                        || issue.finding().code() == FindingCode.STALE_JOIN
                                        || (mismatch.absent() > 0 && code == FindingCode.VALUE_MISMATCH);
                })
                .findFirst();
        if (whole.isPresent()) {
            return List.of(whole.get());
        }
        // Whether a narrow sum has wrapped around is measured, and is then a flaw of its own.
        List<DefinitionIssue> ofColumns = issues.stream()
                .filter(issue -> !Collections.disjoint(issue.columns(), mismatch.columns())
                        && !(isNote(issue) && sums.containsAll(issue.columns())))
                .toList();
        boolean covered = ofColumns.stream()
                .flatMap(issue -> issue.columns().stream())
                .collect(toSet())
                .containsAll(mismatch.columns());
        return covered && mismatch.absent() == 0 && mismatch.orphans() == 0 ? ofColumns : List.of();
    }

    private static boolean isNote(DefinitionIssue issue) {
        return issue.finding().severity() == Severity.INFO;
    }
}
