package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.Conversions;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds results of single inserts that the target's engine cannot combine into the result of all. */
final class UnmergeableAggregate implements DefinitionRule {
    private static final Set<String> READER_CAN_COMBINE =
            Set.of(Combination.SUM, "min", "max", Combination.ANY, Combination.CONSTANT);
    private static final Pattern SIMPLE_FUNCTION = Pattern.compile("SimpleAggregateFunction\\((\\w+)");

    private record Flaw(String column, String why) {}

    @Override
    public List<DefinitionIssue> check(ViewContext context) {
        // A key that reads the clock gives each insert rows of its own, on purpose.
        if (context.view().refreshable() || !context.isGrouped() || keyedByInsert(context)) {
            return List.of();
        }
        TableKind kind = context.target().kind();
        if (kind == TableKind.MERGE_TREE || kind == TableKind.UNSORTED) {
            return neverCombined(context);
        }
        List<Flaw> issues = new ArrayList<>();
        for (Output output : context.analysis().outputs()) {
            context.columnOf(output)
                    .flatMap(column -> kind.combines()
                            ? whenCombined(context, output, column)
                            : kind == TableKind.REPLACING ? whenReplaced(context, output) : Optional.empty())
                    .ifPresent(why -> issues.add(new Flaw(output.name(), why)));
        }
        if (issues.isEmpty()) {
            return List.of();
        }
        List<String> columns = issues.stream().map(Flaw::column).toList();
        Finding finding = Finding.of(
                        FindingCode.UNMERGEABLE_AGGREGATE,
                        Severity.WARNING,
                        "",
                        context.targetName() + " (" + context.target().engineName() + ") cannot combine "
                                + Wording.list(columns) + " when rows of one key arrive in different inserts.",
                        advice(context))
                .withCause(issues.stream()
                        .map(issue -> issue.column() + " " + issue.why() + ".")
                        .collect(Collectors.joining(" ")));
        return List.of(DefinitionIssue.ofColumns(finding, Set.copyOf(columns)));
    }

    private static boolean keyedByInsert(ViewContext context) {
        Set<String> key = context.target().mergeKeyColumns();
        return context.analysis().outputs().stream()
                .anyMatch(
                        output -> !output.isAggregated() && output.value().isVolatile() && key.contains(output.name()));
    }

    private static List<DefinitionIssue> neverCombined(ViewContext context) {
        List<Output> aggregated = context.analysis().outputs().stream()
                .filter(output ->
                        output.isAggregated() && context.columnOf(output).isPresent())
                .toList();
        List<Output> finished = aggregated.stream()
                .filter(output -> !context.columnOf(output)
                        .map(UnmergeableAggregate::holdsState)
                        .orElse(false))
                .toList();
        if (aggregated.isEmpty()) {
            return List.of();
        }
        Combination combination = new Combination(context);
        List<String> lost = finished.stream()
                .filter(output -> combination
                        .of(output.value().expression())
                        .filter(READER_CAN_COMBINE::contains)
                        .isEmpty())
                .map(Output::name)
                .toList();
        Finding finding = Finding.of(
                        FindingCode.UNMERGEABLE_AGGREGATE,
                        finished.isEmpty() ? Severity.INFO : Severity.WARNING,
                        "",
                        context.targetName() + " (" + context.target().engineName()
                                + ") keeps one partial row for each key and insert, and never combines them.",
                        advice(context))
                .withCause(
                        lost.isEmpty()
                                ? "Only a reader who aggregates again by the view's keys gets the right result."
                                : "No reader can work out " + Wording.list(lost) + " from the partial rows.");
        return List.of(
                lost.isEmpty()
                        ? DefinitionIssue.of(finding, DefinitionIssue.Damage.NONE)
                        : DefinitionIssue.ofColumns(finding, Set.copyOf(lost)));
    }

    private static Optional<String> whenCombined(ViewContext context, Output output, ColumnInfo column) {
        TableInfo target = context.target();
        Expression value = Conversions.strip(output.value().expression());
        if (!output.isAggregated()) {
            boolean counted =
                    value instanceof Literal.Whole whole && whole.value().signum() != 0 && target.sums(column);
            return counted ? Optional.of("is a constant, which merges add up once for each insert") : Optional.empty();
        }
        if (holdsState(column) || isSummedMap(target, column)) {
            return Optional.empty();
        }
        String needed = new Combination(context).of(value).orElse("");
        boolean anyWillDo = needed.equals(Combination.ANY) || needed.equals(Combination.CONSTANT);
        String written = "is " + Wording.sql(output.local()) + " of one insert, ";
        if (target.mergeKeyColumns().contains(column.name())) {
            return anyWillDo || needed.equals("min") || needed.equals("max")
                    ? Optional.empty()
                    : Optional.of(written + "and as part of the key keeps the partial rows apart");
        }
        Matcher simple = SIMPLE_FUNCTION.matcher(column.typeName());
        String applied = simple.lookingAt()
                ? Combination.ofFunction(simple.group(1))
                : target.sums(column) ? Combination.SUM : Combination.ANY;
        if (applied.equals(needed)) {
            return needed.equals("min") && defaultsWithoutMatch(context, output)
                    ? Optional.of(
                            written
                                    + "which is zero for an insert without a matching row, and merges keep that zero as the minimum")
                    : Optional.empty();
        }
        if (anyWillDo && !applied.equals(Combination.SUM)) {
            return Optional.empty();
        }
        return Optional.of(written
                + (applied.equals(Combination.SUM)
                        ? "and merges add these values up"
                        : applied.equals(Combination.ANY)
                                ? "and merges keep one value and drop the others"
                                : "and merges combine these values with " + applied));
    }

    private static boolean defaultsWithoutMatch(ViewContext context, Output output) {
        return output.soleAggregate()
                        .filter(call -> AggregateName.isConditional(call.name()))
                        .isPresent()
                && context.typeOf(output.name())
                        .filter(type -> !type.isNullable())
                        .isPresent();
    }

    private static Optional<String> whenReplaced(ViewContext context, Output output) {
        String needed = new Combination(context).of(output.value().expression()).orElse("");
        if (needed.equals(Combination.ANY) || needed.equals(Combination.CONSTANT) || followsVersion(context, output)) {
            return Optional.empty();
        }
        return Optional.of(
                "is " + Wording.sql(output.local()) + " of one insert, and merges keep only one insert's row");
    }

    /** The row with the highest version holds the right max and argMax of what the version is the maximum of. */
    private static boolean followsVersion(ViewContext context, Output output) {
        List<Expression> versions = context.target().engineColumns().stream()
                .limit(1)
                .flatMap(name -> context.analysis().output(name).stream())
                .filter(version -> new Combination(context)
                        .of(version.value().expression())
                        .equals(Optional.of("max")))
                .flatMap(version -> version.aggregates().stream())
                .flatMap(call -> call.arguments().stream().limit(1))
                .toList();
        return output.aggregates().stream().allMatch(call -> {
            String base = AggregateName.base(call.name());
            int position = base.equals("argMax") ? 1 : 0;
            return (position == 1 || base.equals("max"))
                    && call.arguments().size() > position
                    && versions.contains(call.arguments().get(position));
        });
    }

    private static boolean holdsState(ColumnInfo column) {
        return column.typeName().startsWith("AggregateFunction(");
    }

    /** SummingMergeTree adds up, key by key, a Nested or Map column whose name ends in Map. */
    private static boolean isSummedMap(TableInfo target, ColumnInfo column) {
        return target.kind() == TableKind.SUMMING
                && column.name().matches("(?s)[^.]*Map(\\..*)?")
                && column.typeName().matches("(?s)(Array|Map)\\(.*");
    }

    private static String advice(ViewContext context) {
        String advice =
                "Store aggregate states in an AggregatingMergeTree and read them with GROUP BY and -Merge functions.";
        return CorrectedDdl.withStates(context)
                .map(ddl -> advice + " Create this pair, backfill it, and drop the old one:\n" + ddl)
                .orElse(advice + " Keep each aggregate in a column of its own, and compute ratios when reading.");
    }
}
