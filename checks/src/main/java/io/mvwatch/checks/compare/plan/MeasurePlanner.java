package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.compare.plan.Measure.Judged;
import io.mvwatch.checks.compare.plan.Measure.Match;
import io.mvwatch.checks.compare.plan.Measure.Tallies;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.SimpleAggregateFunctionType;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides how a column that is not a key is folded and compared. */
public final class MeasurePlanner {
    private static final String BY_ORDER = "its value depends on the order of rows";

    private final TableInfo target;
    private final List<ViewInput> inputs;
    private final TargetColumns columns;

    MeasurePlanner(TableInfo target, List<ViewInput> inputs, TargetColumns columns) {
        this.target = target;
        this.inputs = inputs;
        this.columns = columns;
    }

    /** The aggregate with which merges combine a column. */
    public static Optional<String> engineFold(TableInfo table, ColumnInfo column) {
        if (!table.combines(column)) {
            return Optional.empty();
        }
        if (column.type() instanceof AggregateFunctionType state) {
            return Optional.of(state.function() + "Merge");
        }
        return Optional.of(column.type() instanceof SimpleAggregateFunctionType simple ? simple.function() : "sum");
    }

    public static List<String> parameters(DataType type) {
        return type instanceof AggregateFunctionType state
                ? state.parameters()
                : type instanceof SimpleAggregateFunctionType simple ? simple.parameters() : List.of();
    }

    Optional<Measure> plan(ColumnInfo column) {
        return columns.plan(column)
                .flatMap(planned -> planned.type() instanceof AggregateFunctionType state
                        ? ofState(column, planned, state)
                        : ofValue(column, planned));
    }

    private Optional<Measure> ofState(ColumnInfo column, PlannedColumn planned, AggregateFunctionType state) {
        Match match = AggregateMatches.of(state.function(), !state.parameters().isEmpty())
                .orElse(null);
        if (match == null) {
            return columns.leaveOut(column, BY_ORDER);
        }
        String base = AggregateName.base(state.function());
        DataType result = ResultTypes.of(base, state.arguments());
        Tallies tallies = match == Match.MEMBERS
                ? Tallies.DIRECTION
                : tallies(
                        column,
                        base.equals("count")
                                || (base.equals("sum")
                                        && isUnsigned(state.arguments().get(0))));
        return measure(
                column,
                new Measure(
                        planned,
                        state.function() + "Merge",
                        state.parameters(),
                        result,
                        match,
                        Judged.ALWAYS,
                        tallies,
                        Map.of()));
    }

    private Optional<Measure> ofValue(ColumnInfo column, PlannedColumn planned) {
        Set<Match> written = EnumSet.noneOf(Match.class);
        for (Call aggregate :
                outputs(column).flatMap(output -> output.aggregates().stream()).toList()) {
            Match match = AggregateMatches.of(
                            aggregate.name(), !aggregate.parameters().isEmpty())
                    .orElse(Match.QUANTILE);
            boolean sole = outputs(column)
                    .allMatch(output ->
                            !output.isAggregated() || output.soleAggregate().isPresent());
            if (match == Match.QUANTILE
                    || match == Match.TOP_VALUES
                    || match == Match.SKETCHED_MEMBERS
                    || (!sole && (match == Match.ELEMENTS || match == Match.UNTIED))) {
                return columns.leaveOut(column, BY_ORDER);
            }
            written.add(match);
            if (planned.type().unwrapped() instanceof DecimalType
                    && aggregate.arguments().stream().anyMatch(MeasurePlanner::dividesByConstant)) {
                return columns.leaveOut(
                        column,
                        "ClickHouse divides its sum once for each insert, so its last digit depends on the inserts");
            }
        }
        Optional<String> engineFold = engineFold(target, column);
        Optional<String> meant = meantFold(column);
        String fold = engineFold.or(() -> meant).orElse("max");
        List<String> parameters = parameters(planned.storedType());
        Match folded = AggregateMatches.of(fold, !parameters.isEmpty()).orElse(null);
        if (folded == null) {
            return columns.leaveOut(column, BY_ORDER);
        }
        boolean combinable = outputs(column).noneMatch(Output::isAggregated)
                || meant.equals(Optional.of(
                        fold.replaceFirst("^sumWithOverflow$", "sum").replace("MappedArrays", "Map")));
        Judged judged = combinable ? Judged.ALWAYS : engineFold.isPresent() ? Judged.ONE_GROUP : Judged.ONE_ROW;
        Match match = Stream.of(Match.UNTIED, Match.ELEMENTS, Match.SPREAD, Match.MEAN, Match.VALUE)
                .filter(written::contains)
                .findFirst()
                .orElse(folded);
        Tallies tallies = tallies(
                column,
                combinable
                        && fold.equals("sum")
                        && inputs.stream()
                                .allMatch(input ->
                                        isUnsigned(input.types().getOrDefault(column.name(), planned.type()))));
        return measure(
                column, new Measure(planned, fold, parameters, planned.type(), match, judged, tallies, Map.of()));
    }

    /** The fold that gives the views' own aggregate when it is applied to their results for parts of the rows. */
    private Optional<String> meantFold(ColumnInfo column) {
        Set<String> folds = new HashSet<>();
        for (ViewInput input : inputs) {
            for (Output output : columns.outputs(column, input)) {
                if (output.isAggregated()) {
                    folds.add(
                            output.name().equals(column.name())
                                    ? output.soleAggregate()
                                            .map(MeasurePlanner::meantFold)
                                            .orElse("")
                                    : "");
                }
            }
        }
        return folds.size() == 1
                ? folds.stream().filter(fold -> !fold.isEmpty()).findFirst()
                : Optional.empty();
    }

    private static String meantFold(Call aggregate) {
        String base = AggregateName.base(aggregate.name());
        if (base.matches("(count|sum|sumKahan|sumWithOverflow)(Array)?")) {
            return "sum";
        }
        if (base.matches("group(Uniq)?Array(Array)?")) {
            return base.replaceFirst("(Array)+$", "ArrayArray");
        }
        return base.matches("min|max|groupBit(And|Or|Xor)|(sum|min|max)(Map|ForEach)") ? base : "";
    }

    private Optional<Measure> measure(ColumnInfo column, Measure plain) {
        Map<Integer, Expression> helpers = new HashMap<>();
        boolean ties = plain.match() == Match.UNTIED;
        for (int index = 0; index < inputs.size(); index++) {
            ViewInput input = inputs.get(index);
            Optional<Output> output = input.analysis().output(column.name());
            if (plain.isSum()
                    && !input.analysis().isRowWise()
                    && output.filter(MeasurePlanner::isNonZeroConstant).isPresent()) {
                return columns.leaveOut(column, "it counts the inserts, not their rows");
            }
            Optional<Expression> helper = ties
                    ? output.flatMap(HelperColumns::untied)
                    : plain.resultType().unwrapped().isFloat()
                            ? output.flatMap(HelperColumns::magnitude)
                            : Optional.empty();
            if (helper.filter(input::acceptsOutput).isPresent()
                    && !(ties && mayPickReplacedRow(output.orElseThrow(), input.source()))) {
                helpers.put(index, helper.get());
            }
        }
        return ties && helpers.isEmpty()
                ? columns.leaveOut(column, "its value depends on the order of rows where they tie")
                : Optional.of(new Measure(
                        plain.column(),
                        plain.fold(),
                        plain.parameters(),
                        plain.resultType(),
                        plain.match(),
                        plain.judged(),
                        plain.tallies(),
                        helpers));
    }

    /** Only the row with the highest version is sure to outlast the merges of a Replacing source. */
    private static boolean mayPickReplacedRow(Output output, TableInfo source) {
        return source.kind() == TableKind.REPLACING
                && output.soleAggregate()
                        .filter(call -> AggregateName.base(call.name()).equals("argMax")
                                && source.engineColumns().stream()
                                        .limit(1)
                                        .map(Identifier::of)
                                        .anyMatch(call.arguments().get(1)::equals))
                        .isEmpty();
    }

    private Tallies tallies(ColumnInfo column, boolean grows) {
        if (!grows) {
            return Tallies.NOTHING;
        }
        return inputs.stream().allMatch(input -> countsRows(column, input)) ? Tallies.ROWS : Tallies.DIRECTION;
    }

    private static boolean countsRows(ColumnInfo column, ViewInput input) {
        Output output = input.analysis().output(column.name()).orElse(null);
        if (input.rowCounts().contains(column.name())) {
            return true;
        }
        if (output == null || !output.isAggregated()) {
            return input.analysis().isRowWise()
                    && RowCounts.isOne(
                            output == null
                                    ? column.expression()
                                    : output.value().expression());
        }
        return RowCounts.isCount(output)
                && output.value().sourceColumns().stream()
                        .allMatch(name -> input.source()
                                .column(name)
                                .map(ColumnInfo::type)
                                .filter(type -> !type.isNullable())
                                .isPresent())
                && output.aggregates().stream()
                        .flatMap(call -> call.arguments().stream())
                        .allMatch(argument -> argument instanceof Identifier
                                || Expressions.freeNames(argument).isEmpty());
    }

    private static boolean dividesByConstant(Expression value) {
        return value instanceof Call call
                && call.name().equals("divide")
                && call.arguments().get(1) instanceof Literal;
    }

    private static boolean isNonZeroConstant(Output output) {
        return !output.isAggregated()
                && Expressions.find(output.value().expression(), Literal.Whole.class).stream()
                        .findFirst()
                        .filter(whole -> whole.value().signum() != 0)
                        .isPresent()
                && output.value().sourceColumns().isEmpty();
    }

    private static boolean isUnsigned(DataType type) {
        return type.unwrapped() instanceof IntegerType integer && !integer.signed();
    }

    private Stream<Output> outputs(ColumnInfo column) {
        return inputs.stream().flatMap(input -> columns.outputs(column, input).stream());
    }
}
