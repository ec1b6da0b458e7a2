package io.mvwatch.checks.check;

import io.mvwatch.checks.compare.query.ComparedKey;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Verification;
import java.util.List;
import java.util.function.Predicate;

/** What a look at the rows of a Kafka or refreshable view came to. */
public record Compared(Verification verification, List<Finding> findings) {
    private static final int EXAMPLES = 5;
    private static final int CANDIDATES = 1_000;

    public static Compared not(String reason) {
        return new Compared(Verification.none(ReasonCode.NOT_COMPARED_YET, reason), List.of());
    }

    /** A difference with examples, chosen from the keys that differ. */
    public static Difference difference(
            Comparer comparer, Selection selection, long keys, long rows, Predicate<Mismatch> shown) {
        List<ComparedKey> examples = comparer.differingKeys(selection, CANDIDATES).stream()
                .filter(key -> shown.test(key.mismatch()))
                .limit(EXAMPLES)
                .toList();
        List<String> columns = examples.stream()
                .flatMap(key -> key.mismatch().columns().stream())
                .distinct()
                .toList();
        return new Difference(
                null,
                keys,
                comparer.sql().countsRows() ? rows : null,
                columns,
                Comparer.table(comparer.sql(), examples, column -> true));
    }
}
