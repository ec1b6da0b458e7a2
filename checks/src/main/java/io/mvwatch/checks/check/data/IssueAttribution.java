package io.mvwatch.checks.check.data;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.finding.FindingCode;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the flaws of a definition that account for a difference in the data.
 *
 * @param narrowSums the columns in which a sum may have wrapped around, which is measured and then a flaw of its own
 */
record IssueAttribution(List<DefinitionIssue> issues, DifferenceClassifier classifier, Set<String> narrowSums) {
    /** The flaws that explain all of it, and so take the place of a finding on the data. Missing rows never give way. */
    List<DefinitionIssue> explaining(DifferingSlices difference, Mismatch mismatch) {
        boolean collapsed = mismatch.absent() > 0
                && mismatch.keys() > mismatch.absent()
                && (classifier.addsUp()
                        ? difference.code() == FindingCode.VALUE_MISMATCH
                        : difference.code() != FindingCode.SURPLUS_ROWS);
        Optional<DefinitionIssue> whole = issues.stream()
                .filter(issue -> switch (issue.damage()) {
                    case NONE, COLUMNS, EMPTY_COLUMNS, FILTERED_ROWS -> false;
                    case SURPLUS_ROWS -> difference.code() == FindingCode.SURPLUS_ROWS && !issue.isNote();
                    case COLLAPSED_KEYS ->
                        collapsed
                                || (difference.code() == FindingCode.VALUE_MISMATCH
                                        && (!issue.isNote() || mismatch.absent() > 0));
                    case ANY ->
                        !difference.isMissing()
                                && (!issue.isNote()
                                        || (mismatch.absent() > 0 && difference.code() == FindingCode.VALUE_MISMATCH));
                })
                .findFirst();
        if (whole.isPresent()) {
            return List.of(whole.get());
        }
        List<DefinitionIssue> ofColumns = issues.stream()
                .filter(issue -> issue.damage() == DefinitionIssue.Damage.COLUMNS
                        && !Collections.disjoint(issue.columns(), mismatch.columns())
                        && !(issue.isNote() && narrowSums.containsAll(issue.columns())))
                .toList();
        boolean covered = ofColumns.stream()
                .flatMap(issue -> issue.columns().stream())
                .collect(toSet())
                .containsAll(mismatch.columns());
        return covered && mismatch.absent() == 0 && mismatch.orphans() == 0 ? ofColumns : List.of();
    }

    /** The flaw that can have caused a difference which it does not wholly explain. */
    Optional<DefinitionIssue> possibleCause() {
        return issues.stream()
                .filter(issue -> !issue.isNote()
                        && (issue.damage() == DefinitionIssue.Damage.ANY
                                || issue.damage() == DefinitionIssue.Damage.FILTERED_ROWS))
                .findFirst();
    }
}
