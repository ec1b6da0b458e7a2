package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.SimpleAggregateFunctionType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds outputs whose type the target column cannot hold. */
final class LossyCasts implements DefinitionRule {
    private static final Pattern ROUNDS =
            Pattern.compile("round\\w*|floor|ceil(ing)?|trunc(ate)?", Pattern.CASE_INSENSITIVE);

    private record Loss(Severity severity, String column, String type, String what) {}

    @Override
    public List<DefinitionIssue> check(ViewContext context) {
        Map<Severity, List<Loss>> losses = new EnumMap<>(Severity.class);
        for (ColumnInfo output : context.described()) {
            context.target()
                    .column(output.name())
                    .filter(column -> !column.typeName().equals(output.typeName()))
                    .flatMap(column -> loss(context, output, column))
                    .ifPresent(loss -> losses.computeIfAbsent(loss.severity(), unused -> new ArrayList<>())
                            .add(loss));
        }
        return losses.entrySet().stream()
                .map(entry -> issue(context, entry.getKey(), entry.getValue()))
                .toList();
    }

    private static DefinitionIssue issue(ViewContext context, Severity severity, List<Loss> losses) {
        List<String> columns = losses.stream().map(Loss::column).toList();
        boolean inKey = !Collections.disjoint(columns, context.target().mergeKeyColumns());
        String advice = inKey || severity == Severity.CRITICAL
                ? "Make the types agree in the view's query, or rebuild the target with the view's types."
                : "Convert on purpose in the view, or give the target the view's types and reload what was cut:\n"
                        + CorrectedDdl.alter(
                                context,
                                losses.stream()
                                        .map(loss -> "MODIFY COLUMN " + Quoting.identifier(loss.column()) + " "
                                                + loss.type())
                                        .collect(Collectors.joining(", ")));
        Finding finding = Finding.of(
                        FindingCode.SCHEMA_DRIFT,
                        severity,
                        "types-" + severity.label(),
                        context.targetName()
                                + (severity == Severity.INFO
                                        ? " may not hold every value of "
                                        : " cannot hold what the view writes into ")
                                + Wording.list(columns) + ".",
                        advice)
                .withCause(losses.stream().map(Loss::what).collect(Collectors.joining(" ")));
        DefinitionIssue issue = inKey || severity == Severity.CRITICAL
                ? DefinitionIssue.of(
                        finding,
                        severity == Severity.CRITICAL
                                ? DefinitionIssue.Damage.ANY
                                : DefinitionIssue.Damage.COLLAPSED_KEYS)
                : DefinitionIssue.ofColumns(finding, Set.copyOf(columns));
        boolean onlyFractions = severity == Severity.WARNING
                && columns.stream()
                        .allMatch(name -> context.typeOf(name)
                                .filter(type -> type.unwrapped().isNumber())
                                .isPresent());
        return issue.refutedBy(new Refutations(context).areWhole(columns).filter(unused -> onlyFractions));
    }

    private static Optional<Loss> loss(ViewContext context, ColumnInfo output, ColumnInfo column) {
        DataType from = output.type();
        DataType to = column.type();
        String wanted = from != null && to instanceof SimpleAggregateFunctionType simple
                ? new SimpleAggregateFunctionType(simple.function(), simple.parameters(), from.plain()).toString()
                : output.typeName();
        BiFunction<Severity, String, Optional<Loss>> loss = (severity, effect) -> Optional.of(new Loss(
                severity,
                column.name(),
                wanted,
                column.name() + " is " + output.typeName() + " in the view and " + column.typeName()
                        + " in the target, so " + effect + "."));
        if (from == null || to == null) {
            return Optional.empty();
        }
        if (from instanceof AggregateFunctionType || to instanceof AggregateFunctionType) {
            return StateTypes.cannotConvert(from, to)
                    ? loss.apply(Severity.CRITICAL, "every insert fails")
                    : Optional.empty();
        }
        Expression value = context.analysis()
                .output(output.name())
                .map(each -> each.value().expression())
                .orElse(Literal.NULL);
        if (value instanceof Literal && !value.equals(Literal.NULL)) {
            return Optional.empty();
        }
        return ofValues(from.unwrapped(), to.unwrapped(), value, loss)
                .or(() -> from.isNullable() && !to.isNullable()
                        ? loss.apply(Severity.INFO, "an insert that yields a NULL fails")
                        : Optional.empty());
    }

    private static Optional<Loss> ofValues(
            DataType from, DataType to, Expression value, BiFunction<Severity, String, Optional<Loss>> loss) {

        if (scale(from) > scale(to) && from.isNumber() && to.isNumber() && !isRounded(value)) {
            boolean intended = from.isFloat() && to instanceof DecimalType decimal && decimal.scale() > 0;
            return loss.apply(intended ? Severity.INFO : Severity.WARNING, "fractions are cut off");
        }
        if (from instanceof IntegerType wide
                && to instanceof IntegerType narrow
                && narrow != Types.BOOL
                && narrow.bits() < Long.SIZE
                && (wide.maximum().compareTo(narrow.maximum()) > 0
                        || wide.minimum().compareTo(narrow.minimum()) < 0)) {
            return loss.apply(
                    Severity.INFO, "values outside " + narrow.minimum() + " to " + narrow.maximum() + " wrap around");
        }
        if (from instanceof IntegerType signed
                && signed.signed()
                && to instanceof IntegerType unsigned
                && !unsigned.signed()) {
            return loss.apply(Severity.INFO, "negative values wrap around");
        }
        if (to == Types.FLOAT32
                && (from == Types.FLOAT64 || (from instanceof IntegerType integer && integer.bits() > Short.SIZE))) {
            return loss.apply(Severity.INFO, "only about seven digits are kept");
        }
        if (from.isDateTime() && to.isDate() && TimeSteps.step(value) < TimeSteps.DAY) {
            return loss.apply(
                    TimeSteps.step(value) > 1 ? Severity.WARNING : Severity.INFO, "the time of day is dropped");
        }
        if (from instanceof DateTime64Type
                && to.isDateTime()
                && scale(from) > scale(to)
                && TimeSteps.step(value) == 1) {
            return loss.apply(Severity.INFO, "fractions of a second are dropped");
        }
        if (from instanceof EnumType given
                && to instanceof EnumType taken
                && !taken.members().containsAll(given.members())) {
            return loss.apply(Severity.WARNING, "some labels have no equal there");
        }
        return Optional.empty();
    }

    private static boolean isRounded(Expression value) {
        return value instanceof Expression.Call call
                && (ROUNDS.matcher(call.name()).matches()
                        || (call.name().matches("multiply|plus|minus")
                                && call.arguments().stream().anyMatch(LossyCasts::isRounded)
                                && call.arguments().stream()
                                        .allMatch(argument -> argument instanceof Literal.Whole || isRounded(argument)))
                        || (AggregateName.base(call.name()).matches("sum|min|max|any")
                                && !call.arguments().isEmpty()
                                && isRounded(call.arguments().get(0))));
    }

    /** Digits after the point; floats have as many as they need. */
    private static int scale(DataType type) {
        if (type instanceof DecimalType decimal) {
            return decimal.scale();
        }
        if (type instanceof DateTime64Type time) {
            return time.scale();
        }
        return type.isFloat() ? Integer.MAX_VALUE : 0;
    }
}
