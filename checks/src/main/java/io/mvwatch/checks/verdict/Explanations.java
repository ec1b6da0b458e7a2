package io.mvwatch.checks.verdict;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.compare.Mismatch;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Suspicion;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the flaws of a definition that account for a difference in the data. */
record Explanations(List<Suspicion> suspicions, Predicate<Suspicion> hasHappened, Set<String> sums) {
    /** Empty unless flaws explain all of it. A flaw that is only a note explains no rows that are lost or added. */
    List<Suspicion> of(FindingCode code, Mismatch mismatch) {
        boolean missing = code == FindingCode.MISSING_ROWS || code == FindingCode.POPULATE_GAP;
        Optional<Suspicion> whole = suspicions.stream()
                .filter(hasHappened)
                .filter(suspicion -> switch (suspicion.damage()) {
                    case NONE, COLUMNS -> false;
                    case MISSING_ROWS -> missing;
                    case SURPLUS_ROWS -> code == FindingCode.SURPLUS_ROWS;
                    case ANY ->
                        suspicion.finding().code() == FindingCode.DUPLICATE_VIEW
                                ? code == FindingCode.SURPLUS_ROWS
                                : !isNote(suspicion)
                                        || suspicion.finding().code() == FindingCode.STALE_JOIN
                                        || (mismatch.absent() > 0 && code == FindingCode.VALUE_MISMATCH);
                })
                .findFirst();
        if (whole.isPresent()) {
            return List.of(whole.get());
        }
        // Whether a narrow sum has wrapped around is measured, and is then a flaw of its own.
        List<Suspicion> ofColumns = suspicions.stream()
                .filter(suspicion -> !Collections.disjoint(suspicion.columns(), mismatch.columns())
                        && !(isNote(suspicion) && sums.containsAll(suspicion.columns())))
                .toList();
        boolean covered = ofColumns.stream()
                .flatMap(suspicion -> suspicion.columns().stream())
                .collect(toSet())
                .containsAll(mismatch.columns());
        return covered && mismatch.absent() == 0 && mismatch.orphans() == 0 ? ofColumns : List.of();
    }

    private static boolean isNote(Suspicion suspicion) {
        return suspicion.finding().severity() == Severity.INFO;
    }
}
