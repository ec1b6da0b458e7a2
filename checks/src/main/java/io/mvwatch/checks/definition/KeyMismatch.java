package io.mvwatch.checks.definition;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Suspicion;
import io.mvwatch.checks.shape.Output;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds columns that tell the view's rows apart but that the target's merges ignore. */
final class KeyMismatch implements DefinitionCheck {
    @Override
    public List<Suspicion> check(Subject subject) {
        TableInfo target = subject.target();
        if (!target.kind().combines() && !(target.kind() == TableKind.REPLACING && countsRows(subject))) {
            return List.of();
        }
        KeyKnowledge key = new KeyKnowledge(subject);
        List<String> collapsed = new ArrayList<>();
        List<String> summed = new ArrayList<>();
        for (Output output : subject.shape().outputs()) {
            ColumnInfo column = subject.columnOf(output).orElse(null);
            if (column == null
                    || output.isAggregated()
                    || key.isKey(output)
                    || output.value().isVolatile()
                    || target.engineColumns().contains(output.name())
                    || (target.combines(column) && !isGroupKey(subject, output))) {
                continue;
            }
            if (!key.determines(output) || differsInSibling(subject, output)) {
                collapsed.add(output.name());
            } else if (target.sums(column) && column.type() != Types.BOOL) {
                summed.add(output.name());
            }
        }
        List<Suspicion> found = new ArrayList<>();
        if (!collapsed.isEmpty()) {
            found.add(collapsed(subject, collapsed));
        }
        if (!summed.isEmpty()) {
            found.add(Suspicion.of(
                    Finding.of(
                            FindingCode.KEY_MISMATCH,
                            Severity.WARNING,
                            "summed",
                            subject.targetName() + " adds up " + Wording.list(summed)
                                    + ", which the view groups by, as it does every number outside its sorting key.",
                            advice(subject, summed)),
                    Suspicion.Damage.ANY));
        }
        return found;
    }

    private static Suspicion collapsed(Subject subject, List<String> columns) {
        // Without GROUP BY, a plain column beside states is usually an attribute of the key.
        boolean meantApart = subject.isGrouped() || subject.target().kind() == TableKind.SUMMING;
        Finding finding = Finding.of(
                        FindingCode.KEY_MISMATCH,
                        meantApart ? Severity.WARNING : Severity.INFO,
                        "",
                        "Merges in " + subject.targetName() + " collapse rows that differ in " + Wording.list(columns)
                                + ", which its sorting key does not keep apart.",
                        advice(subject, columns))
                .withCause("Rows with equal "
                        + Sql.print(Expressions.tuple(subject.target().mergeKey()))
                        + " become one row, which keeps the other columns of just one of them.");
        return Suspicion.of(finding, Suspicion.Damage.ANY);
    }

    /** A view without totals that writes a Replacing table means the latest row to win. */
    private static boolean countsRows(Subject subject) {
        return subject.shape().outputs().stream()
                .flatMap(output -> output.aggregates().stream())
                .anyMatch(call ->
                        !Set.of(Combination.ANY, "max", "argMax").contains(Combination.ofFunction(call.name())));
    }

    private static boolean isGroupKey(Subject subject, Output output) {
        return subject.isGrouped()
                && subject.columnOf(output).filter(subject.target()::sums).isPresent()
                && (!output.value().sourceColumns().isEmpty() || output.value().isLookedUp());
    }

    /** Views that share a target often mark their rows with a constant. */
    private static boolean differsInSibling(Subject subject, Output output) {
        return output.value().expression() instanceof Literal.Text own
                && !own.value().isEmpty()
                && subject.siblings().stream()
                        .flatMap(sibling -> subject.shapes().apply(sibling).output(output.name()).stream())
                        .anyMatch(other -> other.value().expression() instanceof Literal.Text text
                                && !text.value().isEmpty()
                                && !text.equals(own));
    }

    private static String advice(Subject subject, List<String> columns) {
        String advice = "Rebuild the target with " + Wording.list(columns)
                + " in its sorting key. If the key already decides " + (columns.size() == 1 ? "it" : "them")
                + ", write any(…) into a SimpleAggregateFunction(any, …) column instead.";
        return CorrectedDdl.withLongerKey(subject, columns)
                .map(ddl -> advice
                        + " Create this table with the old one's TTL, fill it from the source, and swap the two with EXCHANGE TABLES:\n"
                        + ddl)
                .orElse(advice);
    }
}
