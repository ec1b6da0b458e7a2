package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds columns that tell the view's rows apart but that the target's merges ignore. */
final class KeyMismatch implements DefinitionRule {
    @Override
    public List<DefinitionIssue> check(ViewContext context) {
        TableInfo target = context.target();
        if (!target.kind().combines() && !(target.kind() == TableKind.REPLACING && countsRows(context))) {
            return List.of();
        }
        KeyDependencies key = new KeyDependencies(context);
        List<String> collapsed = new ArrayList<>();
        List<String> summed = new ArrayList<>();
        for (Output output : context.analysis().outputs()) {
            ColumnInfo column = context.columnOf(output).orElse(null);
            if (column == null
                    || output.isAggregated()
                    || key.isKey(output)
                    || output.value().isVolatile()
                    || target.engineColumns().contains(output.name())
                    || (target.combines(column) && !isGroupKey(context, output))) {
                continue;
            }
            if (!key.determines(output) || differsInSibling(context, output)) {
                collapsed.add(output.name());
            } else if (target.sums(column) && column.type() != Types.BOOL) {
                summed.add(output.name());
            }
        }
        List<DefinitionIssue> found = new ArrayList<>();
        if (!collapsed.isEmpty()) {
            found.add(collapsed(context, collapsed));
        }
        if (!summed.isEmpty()) {
            found.add(DefinitionIssue.of(
                    Finding.of(
                            FindingCode.KEY_MISMATCH,
                            Severity.WARNING,
                            "summed",
                            context.targetName() + " adds up " + Wording.list(summed)
                                    + ", which the view groups by, as it does every number outside its sorting key.",
                            advice(context, summed)),
                    DefinitionIssue.Damage.ANY));
        }
        return found;
    }

    private static DefinitionIssue collapsed(ViewContext context, List<String> columns) {
        // Without GROUP BY, a plain column beside states is usually an attribute of the key.
        boolean meantApart = context.isGrouped() || context.target().kind() == TableKind.SUMMING;
        Finding finding = Finding.of(
                        FindingCode.KEY_MISMATCH,
                        meantApart ? Severity.WARNING : Severity.INFO,
                        "",
                        "Merges in " + context.targetName() + " collapse rows that differ in " + Wording.list(columns)
                                + ", which its sorting key does not keep apart.",
                        advice(context, columns))
                .withCause("Rows with equal "
                        + Sql.print(Expressions.tuple(context.target().mergeKey()))
                        + " become one row, which keeps the other columns of just one of them.");
        boolean byRows = columns.stream()
                .flatMap(name -> context.analysis().output(name).stream())
                .noneMatch(output -> differsInSibling(context, output));
        return DefinitionIssue.of(finding, DefinitionIssue.Damage.COLLAPSED_KEYS)
                .refutedBy(new Refutations(context).followFromKey(columns).filter(unused -> meantApart && byRows));
    }

    /** A view without totals that writes a Replacing table means the latest row to win. */
    private static boolean countsRows(ViewContext context) {
        return context.analysis().outputs().stream()
                .flatMap(output -> output.aggregates().stream())
                .anyMatch(call ->
                        !Set.of(Combination.ANY, "max", "argMax").contains(Combination.ofFunction(call.name())));
    }

    private static boolean isGroupKey(ViewContext context, Output output) {
        return context.isGrouped()
                && context.columnOf(output).filter(context.target()::sums).isPresent()
                && (!output.value().sourceColumns().isEmpty() || output.value().isLookedUp());
    }

    /** Views that share a target often mark their rows with a constant. */
    private static boolean differsInSibling(ViewContext context, Output output) {
        return output.value().expression() instanceof Literal.Text own
                && !own.value().isEmpty()
                && context.siblings().stream()
                        .flatMap(sibling -> context.analyses().apply(sibling).output(output.name()).stream())
                        .anyMatch(other -> other.value().expression() instanceof Literal.Text text
                                && !text.value().isEmpty()
                                && !text.equals(own));
    }

    private static String advice(ViewContext context, List<String> columns) {
        String advice = "Rebuild the target with " + Wording.list(columns)
                + " in its sorting key. If the key already decides " + (columns.size() == 1 ? "it" : "them")
                + ", write any(…) into a SimpleAggregateFunction(any, …) column instead.";
        return CorrectedDdl.withLongerKey(context, columns)
                .map(ddl -> advice
                        + " Create this table, fill it from the source, and swap the two with EXCHANGE TABLES:\n"
                        + ddl)
                .orElse(advice);
    }
}
