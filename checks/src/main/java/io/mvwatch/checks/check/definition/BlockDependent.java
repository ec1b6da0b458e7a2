package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.Conversions;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.type.IntegerType;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds clauses that are meant for the whole table but see one inserted block at a time. */
final class BlockDependent implements DefinitionRule {
    private static final String WHEN_READING =
            "Store the rows or states without it and apply it when reading, or make the view refreshable.";
    private static final Pattern BLOCK_FUNCTION =
            Pattern.compile("rowNumberIn\\w+|running(Difference\\w*|Accumulate|Concurrency)|neighbor");
    private static final Set<String> IGNORES_REPEATS = Set.of(
            Combination.ANY,
            "min",
            "max",
            "argMin",
            "argMax",
            "groupUniqArrayArray",
            "groupBitmap",
            "groupBitOr",
            "groupBitAnd");

    @Override
    public List<DefinitionIssue> check(ViewContext context) {
        if (context.view().refreshable()) {
            return List.of();
        }
        Map<String, DefinitionIssue> found = new LinkedHashMap<>();
        Consumer<DefinitionIssue> add =
                issue -> found.putIfAbsent(issue.finding().subject(), issue);
        List<Query> levels = SourcePath.levels(context.query());
        for (int depth = 0; depth < levels.size(); depth++) {
            Select select = SourcePath.first(levels.get(depth));
            if (levels.get(depth) instanceof Query.SetOperation operation) {
                union(context, operation, depth == 0).ifPresent(add);
            }
            clauses(context, select, add);
            if (depth > 0 && aggregates(context, select)) {
                nested(context, select, levels.subList(0, depth)).ifPresent(add);
            }
        }
        otherTables(context, levels, add);
        return List.copyOf(found.values());
    }

    private static void clauses(ViewContext context, Select select, Consumer<DefinitionIssue> add) {
        Expression having = select.having();
        if (having != null && filtersAggregates(context, select, having)) {
            add.accept(perInsert(
                    "having",
                    "HAVING " + Wording.sql(having)
                            + " is tested on each insert's partial result, not on the totals."));
        }
        if (select.limit() != null) {
            add.accept(perInsert("limit", "LIMIT applies to each insert, not to the whole table."));
        }
        boolean targetDropsRepeats = context.target().kind() == TableKind.REPLACING || ignoresRepeats(context);
        if (select.limitBy() != null
                && !(targetDropsRepeats && Literal.of(1).equals(select.limitBy().count()))) {
            add.accept(perInsert("limit-by", "LIMIT BY applies to each insert, not to the whole table."));
        }
        boolean groupsOnly = select.groupBy() != null
                && context.analysis().outputs().stream().noneMatch(Output::isAggregated)
                && select.items().stream()
                        .allMatch(item -> context.aggregatesIn(item).isEmpty());
        if ((select.distinct() || groupsOnly)
                && !targetDropsRepeats
                && context.target().kind() != TableKind.NULL) {
            add.accept(issue(
                    Severity.WARNING,
                    "distinct",
                    (select.distinct() ? "DISTINCT" : "GROUP BY") + " removes repeats within one insert only, so "
                            + context.targetName() + " receives a row again with each insert.",
                    "Use a ReplacingMergeTree sorted by these columns, or count with uniqExactState."));
        }
        for (Expression expression : Queries.expressions(select)) {
            Expressions.find(expression, Expression.WindowCall.class).stream()
                    .map(Expression.WindowCall::function)
                    .findFirst()
                    .or(() -> Expressions.find(expression, Expression.Call.class).stream()
                            .filter(call -> BLOCK_FUNCTION.matcher(call.name()).matches())
                            .findFirst())
                    .ifPresent(call -> add.accept(perInsert(
                            "window", call.name() + " starts afresh with each insert and never sees earlier rows.")));
        }
    }

    /** Whether the target ends the same however often a row arrives. */
    static boolean ignoresRepeats(ViewContext context) {
        return context.target().kind().combines()
                && context.analysis().outputs().stream()
                        .allMatch(output -> output.isAggregated()
                                ? output.aggregates().stream().allMatch(BlockDependent::ignoresRepeats)
                                : context.columnOf(output)
                                        .filter(context.target()::combines)
                                        .isEmpty());
    }

    private static boolean ignoresRepeats(Expression.Call aggregate) {
        return aggregate.name().startsWith("uniq")
                || IGNORES_REPEATS.contains(Combination.ofFunction(aggregate.name()));
    }

    private static boolean filtersAggregates(ViewContext context, Select select, Expression condition) {
        return Expressions.conjuncts(Expressions.substitute(condition, aliases(select))).stream()
                .anyMatch(part -> !context.aggregatesIn(part).isEmpty() && !dropsOnlyZeros(context, select, part));
    }

    /** Leaving out partial rows that add nothing changes no total. */
    private static boolean dropsOnlyZeros(ViewContext context, Select select, Expression condition) {
        if (!(condition instanceof Expression.Call test)
                || test.arguments().size() != 2
                || !(test.arguments().get(0) instanceof Expression.Call aggregate)) {
            return false;
        }
        Expression bound = test.arguments().get(1);
        boolean notZero = test.name().equals("notEquals") && bound.equals(Literal.of(0));
        boolean positive = (test.name().equals("greater") && bound.equals(Literal.of(0)))
                || (test.name().equals("greaterOrEquals") && bound.equals(Literal.of(1)));
        boolean counts = AggregateName.base(aggregate.name()).equals("count");
        if (aggregate.name().equalsIgnoreCase("count")
                && Expressions.freeNames(aggregate).isEmpty()) {
            return notZero || positive;
        }
        boolean alone = select.items().stream()
                .flatMap(item -> context.aggregatesIn(item).stream())
                .allMatch(aggregate::equals);
        return alone
                && Combination.ofFunction(aggregate.name()).equals(Combination.SUM)
                && (notZero || (positive && (counts || sumsUnsigned(context, aggregate))));
    }

    private static boolean sumsUnsigned(ViewContext context, Expression.Call sum) {
        return sum.arguments().get(0) instanceof Expression.Identifier name
                && context.source()
                        .flatMap(source -> source.column(name.name()))
                        .map(ColumnInfo::type)
                        .filter(type -> type.unwrapped() instanceof IntegerType integer && !integer.signed())
                        .isPresent();
    }

    private static Optional<DefinitionIssue> nested(ViewContext context, Select inner, List<Query> outerLevels) {
        Map<String, Expression> partial = new HashMap<>(aliases(inner));
        partial.values().removeIf(value -> context.aggregatesIn(value).isEmpty());
        for (int depth = outerLevels.size() - 1; depth >= 0; depth--) {
            Select outer = SourcePath.first(outerLevels.get(depth));
            Expression where = outer.where();
            if (where != null && filtersAggregates(context, inner, where)) {
                return Optional.of(perInsert(
                        "having",
                        "WHERE " + Wording.sql(where)
                                + " is tested on each insert's partial result, not on the totals."));
            }
            if (aggregates(context, outer)) {
                boolean keyedByPartial = outer.items().stream()
                        .anyMatch(item -> context.aggregatesIn(item).isEmpty()
                                && !Collections.disjoint(Expressions.freeNames(item), partial.keySet()));
                boolean composes = outer.items().stream()
                        .flatMap(item -> context.aggregatesIn(item).stream())
                        .allMatch(call -> composes(call, partial));
                return composes && !keyedByPartial
                        ? Optional.empty()
                        : Optional.of(
                                perInsert(
                                        "nested-aggregation",
                                        "The inner aggregation sees one insert at a time, so a group that spans inserts reaches the outer one in pieces."));
            }
        }
        return Optional.empty();
    }

    /** Whether the outer aggregate gives the same result over the pieces of an inner group as over the whole group. */
    private static boolean composes(Expression.Call outer, Map<String, Expression> partial) {
        if (Collections.disjoint(Expressions.freeNames(outer), partial.keySet())) {
            return ignoresRepeats(outer);
        }
        boolean onlyFirst = outer.arguments().stream()
                .skip(1)
                .allMatch(argument -> Collections.disjoint(Expressions.freeNames(argument), partial.keySet()));
        if (!onlyFirst
                || !(outer.arguments().get(0) instanceof Expression.Identifier name)
                || !(Conversions.strip(partial.getOrDefault(name.name(), name)) instanceof Expression.Call inner)) {
            return false;
        }
        String function = AggregateName.base(outer.name());
        return AggregateName.mergesStates(outer.name())
                || (Combination.ofFunction(inner.name()).equals(function)
                        && Set.of(Combination.SUM, "min", "max", Combination.ANY)
                                .contains(function));
    }

    private static Optional<DefinitionIssue> union(
            ViewContext context, Query.SetOperation operation, boolean outermost) {
        boolean all = operation.operator() == Query.Operator.UNION_ALL;
        if (outermost) {
            return Optional.of(issue(
                    Severity.CRITICAL,
                    "union",
                    "Only the first branch of the UNION ever runs, so the rows of the others never reach "
                            + context.targetName() + ".",
                    all && !context.view().hasInnerTable()
                            ? "Give each branch a view of its own, then backfill the new ones:\n"
                                    + CorrectedDdl.viewPerBranch(context)
                            : "Give each branch a view of its own, all with one target table."));
        }
        Set<TableName> others = new TreeSet<>();
        Queries.branches(operation)
                .forEach(branch -> Queries.source(branch)
                        .map(Relation.Table::name)
                        .filter(TableName::isQualified)
                        .ifPresent(others::add));
        others.removeIf(name -> name.equals(context.view().source()));
        if (!all) {
            return Optional.of(
                    perInsert("union", operation.operator().name().replace('_', ' ') + " sees one insert at a time."));
        }
        return others.isEmpty()
                ? Optional.empty()
                : Optional.of(issue(
                        Severity.WARNING,
                        "union",
                        "The UNION copies all of " + Wording.list(others) + " with each insert into "
                                + context.view().source() + ".",
                        "Give each branch a view of its own, all with one target table."));
    }

    private static void otherTables(ViewContext context, List<Query> levels, Consumer<DefinitionIssue> add) {
        MaterializedView view = context.view();
        long asBranch = 1
                + levels.stream()
                        .flatMap(level -> Queries.branches(level).stream().skip(1))
                        .filter(branch -> Queries.source(branch)
                                .filter(table -> table.name().equals(view.source()))
                                .isPresent())
                        .count();
        if (Queries.tables(context.query()).stream()
                        .filter(table -> table.name().equals(view.source()))
                        .count()
                > asBranch) {
            add.accept(issue(
                    Severity.WARNING,
                    "self-join",
                    "The view reads " + view.source()
                            + " twice, and matches between rows of different inserts are not reliably found.",
                    "Join when reading, or make the view refreshable."));
        }
        for (Relation.Join join : SourcePath.joins(context.query())) {
            if (join.kind() == Relation.JoinKind.RIGHT || join.kind() == Relation.JoinKind.FULL) {
                add.accept(issue(
                        Severity.WARNING,
                        "outer-join",
                        "The " + join.kind()
                                + " JOIN writes the unmatched rows of the joined table again with each insert.",
                        "Use a LEFT or INNER JOIN, or make the view refreshable."));
            } else if (join.kind() == Relation.JoinKind.INNER && join.strictness() == Relation.Strictness.ANY) {
                add.accept(issue(
                        Severity.WARNING,
                        "any-join",
                        "ANY INNER JOIN keeps one source row for each join key and insert.",
                        "Use LEFT SEMI JOIN or LEFT ANY JOIN to keep every source row."));
            }
        }
        Set<TableName> lookups = context.lineage().lookups(view);
        if (!lookups.isEmpty()) {
            context.lineage().upstream(view).stream()
                    .filter(upstream -> !upstream.refreshable())
                    .map(MaterializedView::source)
                    .filter(table -> table != null && lookups.contains(table))
                    .findFirst()
                    .ifPresent(root -> add.accept(issue(
                            Severity.WARNING,
                            "joins-ancestor",
                            "The view joins " + root
                                    + " while the insert that triggers it is still writing that table, so it may not find the new rows.",
                            "Carry the columns through the cascade instead of joining back.")));
        }
    }

    private static boolean aggregates(ViewContext context, Select select) {
        return select.groupBy() != null
                || select.items().stream()
                        .anyMatch(item -> !context.aggregatesIn(item).isEmpty());
    }

    private static Map<String, Expression> aliases(Select select) {
        Map<String, Expression> aliases = new HashMap<>();
        for (Expression item : select.items()) {
            if (item instanceof Expression.Aliased aliased) {
                aliases.put(aliased.alias(), Expressions.substitute(aliased.expression(), aliases));
            }
        }
        return aliases;
    }

    private static DefinitionIssue perInsert(String subject, String summary) {
        return issue(Severity.WARNING, subject, summary, WHEN_READING);
    }

    private static DefinitionIssue issue(Severity severity, String subject, String summary, String advice) {
        return DefinitionIssue.of(
                Finding.of(FindingCode.BLOCK_DEPENDENT, severity, subject, summary, advice),
                DefinitionIssue.Damage.ANY);
    }
}
