package io.mvwatch.checks.check.definition;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.TtlRule;
import java.util.List;
import java.util.Set;

/** Finds the totals that a TTL with GROUP BY does not add up. Of a column without a SET, it keeps any one row's value. */
final class TtlRollup implements DefinitionRule {
    @Override
    public List<DefinitionIssue> check(ViewContext context) {
        TableInfo target = context.target();
        for (TtlRule rule : target.expiries()) {
            // Grouped by the whole key, the rows of a combining table are single by the time that they expire.
            if (!(rule.action() instanceof TtlRule.GroupBy rollup)
                    || (target.kind().combines() && rollup.keys().containsAll(target.sortingKey()))) {
                continue;
            }
            Set<String> set = rollup.assignments().stream().map(Setting::name).collect(toSet());
            List<String> forgotten = context.analysis().outputs().stream()
                    .filter(output -> !set.contains(output.name())
                            && context.columnOf(output)
                                    .filter(column -> !target.mergeKeyColumns().contains(column.name())
                                            && (output.isAggregated() || target.combines(column)))
                                    .isPresent())
                    .filter(output -> output.aggregates().isEmpty()
                            || output.aggregates().stream()
                                    .anyMatch(call ->
                                            !Combination.ofFunction(call.name()).equals(Combination.ANY)))
                    .map(Output::name)
                    .toList();
            if (!forgotten.isEmpty()) {
                return List.of(DefinitionIssue.of(
                        Finding.of(
                                        FindingCode.UNMERGEABLE_AGGREGATE,
                                        Severity.WARNING,
                                        "ttl",
                                        "The TTL of " + context.targetName() + " rolls rows up without combining "
                                                + Wording.list(forgotten) + ".",
                                        "Name each of them in the TTL's SET, as in SET total = sum(total). Rows that are already rolled up can only be loaded again from the source.")
                                .withCause(
                                        "A column that is in neither GROUP BY nor SET keeps the value of one row of each group."),
                        DefinitionIssue.Damage.NONE));
            }
        }
        return List.of();
    }
}
