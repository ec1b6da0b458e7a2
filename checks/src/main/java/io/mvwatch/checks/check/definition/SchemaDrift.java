package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Description;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TtlRule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds outputs without a target column, and target columns without an output. */
final class SchemaDrift implements DefinitionRule {
    private static final Set<String> CHOOSES =
            Set.of("if", "multiIf", "greatest", "caseWithExpression", "coalesce", "ifNull");

    static DefinitionIssue doesNotCompile(MaterializedView view, Description.Invalid invalid) {
        return DefinitionIssue.of(
                Finding.of(
                                FindingCode.SCHEMA_DRIFT,
                                Severity.CRITICAL,
                                "query",
                                "The view's query no longer compiles, so "
                                        + (view.refreshable()
                                                ? "every refresh fails."
                                                : "inserts into its source fail or bypass it."),
                                "Restore the column, or change the query with ALTER TABLE "
                                        + view.name().sql() + " MODIFY QUERY.")
                        .withCause("A column that it reads was probably renamed, dropped or given another type: "
                                + invalid.error()),
                DefinitionIssue.Damage.ANY);
    }

    @Override
    public List<DefinitionIssue> check(ViewContext context) {
        TableInfo target = context.target();
        List<String> outputs = outputNames(context);
        if (target.columns().isEmpty() || outputs.isEmpty()) {
            return List.of();
        }
        Set<String> unfed = unfed(target, outputs);
        List<String> homeless = outputs.stream()
                .filter(name -> target.column(name)
                        .filter(column -> column.kind() != ColumnDeclaration.Kind.ALIAS)
                        .isEmpty())
                .toList();
        List<DefinitionIssue> found = new ArrayList<>();
        if (!homeless.isEmpty()) {
            found.add(homeless(context, homeless, unfed));
        }
        expiry(context, unfed).ifPresent(found::add);
        if (found.stream().allMatch(issue -> issue.finding().severity() == Severity.INFO)) {
            unfedColumns(context, unfed).ifPresent(found::add);
        }
        return found;
    }

    /** Without a description, names are known only if no asterisk or untuple may hide some. */
    private static List<String> outputNames(ViewContext context) {
        if (!context.described().isEmpty()) {
            return context.described().stream().map(ColumnInfo::name).toList();
        }
        List<Output> outputs = context.analysis().outputs();
        boolean hidden = context.selectsAsterisk()
                || outputs.stream()
                        .anyMatch(output -> output.local() instanceof Expression.Call call
                                && call.name().equals("untuple"));
        return hidden ? List.of() : outputs.stream().map(Output::name).toList();
    }

    /** The stored columns that get their type's zero value. */
    private static Set<String> unfed(TableInfo target, List<String> outputs) {
        return target.columns().stream()
                .filter(column -> column.kind() == ColumnDeclaration.Kind.ORDINARY && !outputs.contains(column.name()))
                .map(ColumnInfo::name)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private static DefinitionIssue homeless(ViewContext context, List<String> outputs, Set<String> unfed) {
        Set<String> reused = Queries.expressions(SourcePath.first(context.query())).stream()
                .flatMap(expression -> Expressions.freeNames(expression).stream()
                        .filter(name -> !name.equals(Sql.columnName(expression))))
                .collect(Collectors.toSet());
        boolean steps = unfed.isEmpty() && reused.containsAll(outputs);
        boolean newInSource = context.selectsAsterisk() && unfed.isEmpty();
        Severity severity = steps ? Severity.INFO : newInSource ? Severity.WARNING : Severity.CRITICAL;
        String summary = context.targetName() + " has no column for the view's " + Wording.list(outputs) + ", so "
                + (outputs.size() == 1 ? "its" : "their") + " values are thrown away"
                + (unfed.isEmpty()
                        ? "."
                        : ", while " + Wording.list(unfed) + (unfed.size() == 1 ? " stays" : " stay") + " empty.");
        String advice = "Give each output the name of a target column, then reload the rows written since.";
        if (outputs.size() == 1 && unfed.size() == 1) {
            advice += " Change the alias with MODIFY QUERY, or rename the column:\n"
                    + CorrectedDdl.alter(
                            context,
                            "RENAME COLUMN "
                                    + Quoting.identifier(unfed.iterator().next()) + " TO "
                                    + Quoting.identifier(outputs.get(0)));
        } else if (!context.described().isEmpty()) {
            advice += " To keep them under their own names:\n"
                    + CorrectedDdl.alter(
                            context,
                            context.described().stream()
                                    .filter(output -> outputs.contains(output.name()))
                                    .map(output ->
                                            "ADD COLUMN " + Quoting.identifier(output.name()) + " " + output.typeName())
                                    .collect(Collectors.joining(", ")));
        }
        Finding finding = Finding.of(FindingCode.SCHEMA_DRIFT, severity, "outputs", summary, advice)
                .withCause(
                        context.selectsAsterisk()
                                ? "The columns behind SELECT * have probably changed since the view was created."
                                : "ClickHouse matches outputs to columns by name, not by position.");
        return new DefinitionIssue(
                finding,
                unfed.isEmpty() ? DefinitionIssue.Damage.NONE : DefinitionIssue.Damage.EMPTY_COLUMNS,
                unfed,
                null);
    }

    private static Optional<DefinitionIssue> expiry(ViewContext context, Set<String> unfed) {
        for (TtlRule rule : context.target().expiries()) {
            Expression expiry = throughDefaults(context, rule.expiry());
            List<String> empty = Expressions.freeNames(expiry).stream()
                    .filter(unfed::contains)
                    .toList();
            // An expiry of exactly zero means "never" to ClickHouse.
            boolean shifted = Expressions.find(expiry, Expression.Call.class).stream()
                    .anyMatch(call -> call.name().matches("plus|add[A-Z]\\w+|date_?[aA]dd"));
            boolean guarded = rule.where() != null && !Collections.disjoint(Expressions.freeNames(rule.where()), unfed);
            if (empty.isEmpty() || !shifted || guarded) {
                continue;
            }
            boolean certain = rule.where() == null
                    && Expressions.find(expiry, Expression.Call.class).stream()
                            .noneMatch(call -> CHOOSES.contains(call.name()));
            return Optional.of(DefinitionIssue.of(
                    Finding.of(
                            FindingCode.SCHEMA_DRIFT,
                            certain ? Severity.CRITICAL : Severity.INFO,
                            "ttl",
                            "The TTL of " + context.targetName() + " depends on " + Wording.list(empty)
                                    + ", which the view never fills, so its rows "
                                    + (certain ? "expire as soon as they are written." : "may expire early."),
                            "Fill " + Wording.list(empty)
                                    + " in the view or give it a DEFAULT, then reload the target."),
                    DefinitionIssue.Damage.ANY));
        }
        return Optional.empty();
    }

    private static Optional<DefinitionIssue> unfedColumns(ViewContext context, Set<String> unfed) {
        TableInfo target = context.target();
        List<String> open = unfed.stream()
                .filter(name -> context.siblings().stream()
                        .noneMatch(other ->
                                context.analyses().apply(other).output(name).isPresent()))
                .toList();
        if (open.isEmpty()) {
            return Optional.empty();
        }
        Set<String> relied = new HashSet<>(
                target.kind().combines()
                        ? List.of()
                        : target.engineColumns().stream()
                                .limit(target.kind() == TableKind.REPLACING ? 1 : 2)
                                .toList());
        target.mergeKey().forEach(key -> relied.addAll(Expressions.freeNames(throughDefaults(context, key))));
        List<String> needed = open.stream().filter(relied::contains).toList();
        List<String> vanished = !context.selectsAsterisk()
                ? List.of()
                : open.stream()
                        .filter(name -> context.view().columns().stream()
                                .anyMatch(column -> column.name().equals(name)))
                        .toList();
        String advice = "Fill the columns in the view, give them a DEFAULT, or drop them.";
        if (!needed.isEmpty()) {
            return Optional.of(DefinitionIssue.of(
                    Finding.of(
                            FindingCode.SCHEMA_DRIFT,
                            Severity.WARNING,
                            "unfed",
                            "The key or engine of " + context.targetName() + " depends on " + Wording.list(needed)
                                    + ", which the view never fills.",
                            advice),
                    target.kind().merges() ? DefinitionIssue.Damage.ANY : DefinitionIssue.Damage.NONE));
        }
        return Optional.of(DefinitionIssue.of(
                vanished.isEmpty()
                        ? Finding.of(
                                FindingCode.SCHEMA_DRIFT,
                                Severity.INFO,
                                "unfed",
                                "No view fills " + Wording.list(open) + " of " + context.targetName() + ".",
                                advice)
                        : Finding.of(
                                FindingCode.SCHEMA_DRIFT,
                                Severity.WARNING,
                                "unfed",
                                "SELECT * no longer yields " + Wording.list(vanished) + ", so " + context.targetName()
                                        + " now gets empty values there.",
                                advice),
                DefinitionIssue.Damage.NONE));
    }

    private static Expression throughDefaults(ViewContext context, Expression expression) {
        Map<String, Expression> defaults = new HashMap<>();
        for (ColumnInfo column : context.target().columns()) {
            if (column.expression() != null
                    && context.analysis().output(column.name()).isEmpty()) {
                defaults.put(column.name(), Expressions.substitute(column.expression(), defaults));
            }
        }
        return Expressions.substitute(expression, defaults);
    }
}
