package io.mvwatch.engine.function;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.JsonObject;
import io.mvwatch.engine.column.ObjectColumn;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.TypedValue;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DynamicType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.Types;
import io.mvwatch.engine.type.VariantType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How the functions that were not made for JSON, Dynamic and Variant take them. A function that is not listed here declines them. */
record ObjectArguments(Call call, List<Argument> arguments) {
    /** These take values of any type as they are. */
    private static final Pattern ANY_TYPE = Pattern.compile(
            "_?CAST|toTypeName|materialize|identity|ignore|isNull|isNotNull|if|multiIf|coalesce|ifNull|assumeNotNull|array|tuple"
                    + "|to(String|Bool|U?Int\\d+|Float\\d+|Decimal\\d+|Date(32|Time|Time64)?|UUID|IPv[46])");

    /** These move such values within arrays, maps and tuples, or print them. */
    private static final Pattern CONTAINERS = Pattern.compile(
            "length|empty|notEmpty|tupleElement|mapKeys|mapValues|mapContainsKey|toJSONString|toNullable|array(Element|Map|Filter|Exists|All|Count|Concat|Slice|Zip|Enumerate|Reverse)");

    /** These read a JSON value as they would its text, where the path is absent or has one of these types. */
    private static final Map<String, Set<DataType>> JSON_TEXT = Map.of(
            "JSONExtractString",
                    Set.of(Types.STRING, Types.INT64, Types.UINT64, Types.BOOL, Types.DATE, Types.DATETIME),
            "JSONExtractInt", Set.of(Types.INT64),
            "JSONExtractUInt", Set.of(Types.INT64, Types.UINT64),
            "JSONExtractFloat", Set.of(Types.INT64, Types.FLOAT64),
            "JSONExtractBool", Set.of(Types.BOOL),
            "JSONExtractRaw", Set.of(),
            "JSONHas", Set.of());

    /** These run on each value of a Dynamic with its own type, and give this type or NULL. */
    private static final Map<DataType, Pattern> RESULTS = Map.of(
            Types.UINT8,
            Pattern.compile(
                    "equals|notEquals|less|greater|(less|greater)OrEquals|not|empty|notEmpty|(starts|ends)With|i?like|notI?Like|match"),
            Types.UINT64,
            Pattern.compile("length(UTF8)?|position(CaseInsensitive)?|(cityHash|sipHash|xxHash)64"),
            Types.UINT32,
            Pattern.compile("toYYYYMM(DD)?"),
            Types.STRING,
            Pattern.compile(
                    "concat|lower|upper|substring|left|right|replace(Regexp)?(All|One)|extract|toJSONString|domain(WithoutWWW)?|path"),
            DynamicType.DEFAULT,
            Pattern.compile(
                    "plus|minus|multiply|divide|intDiv|modulo|negate|abs|round|floor|ceil|arrayElement|trim(Both|Left|Right)|toStartOf(Day|Hour|Minute|Month)"
                            + "|to(U?Int|Float)\\d+Or(Null|Zero)|parseDateTime(64)?BestEffort(OrNull|OrZero)?"));

    /** The call's own binding; empty if the function's declaration can take the arguments as they are. */
    Optional<Bound> adapt() {
        int[] typed = IntStream.range(0, call.count())
                .filter(index -> call.type(index).isDynamicOrVariant())
                .toArray();
        boolean firstIsJson = call.type(0) instanceof JsonType;
        if (ANY_TYPE.matcher(call.name()).matches()) {
            return Optional.empty();
        } else if (typed.length == 1) {
            return Optional.of(forEachType(typed[0]));
        } else if (typed.length == 0
                && firstIsJson
                && call.name().matches("empty|notEmpty")
                && !call.declaredType(0).isNullable()) {
            return Optional.of(Kernels.perRow(
                    Types.UINT8,
                    (given, row, output) -> output.appendLong(
                            given.column(0).value(row) instanceof JsonObject object
                                            && object.paths().isEmpty()
                                                    == call.name().equals("empty")
                                    ? 1
                                    : 0)));
        } else if (typed.length == 0
                && firstIsJson
                && JSON_TEXT.containsKey(call.name())
                && !call.declaredType(0).isNullable()) {
            return Optional.of(onText(JSON_TEXT.get(call.name())));
        } else if (typed.length == 0 && CONTAINERS.matcher(call.name()).matches()) {
            return Optional.empty();
        }
        throw call.unsupported();
    }

    /** No types stands for all. */
    private Bound onText(Set<DataType> types) {
        if (call.count() == 1
                || !IntStream.range(1, call.count())
                        .allMatch(index -> call.isConstant(index)
                                && call.type(index) == Types.STRING
                                && !call.constantString(index).contains("."))) {
            throw call.unsupported();
        }
        String path =
                IntStream.range(1, call.count()).mapToObj(call::constantString).collect(Collectors.joining("."));
        UnaryOperator<Column> print = call.cast(call.type(0), Types.STRING);
        Bound bound = bindWith(0, Types.STRING);
        return new Bound(bound.type(), given -> {
            for (int row = 0; row < given.rows(); row++) {
                JsonObject object =
                        (JsonObject) Objects.requireNonNull(given.column(0).value(row));
                TypedValue value = object.paths().get(path);
                if (!types.isEmpty()
                        && (value == null
                                ? !object.under(path).paths().isEmpty()
                                : !types.contains(value.type().unwrapped()))) {
                    throw new UnsupportedException("function " + call.name() + " on a JSON path of type "
                            + (value == null ? "JSON" : value.type()));
                }
            }
            return run(bound, given, 0, print.apply(given.column(0)), Rows.range(0, given.rows()));
        });
    }

    private Bound forEachType(int index) {
        DataType declared = RESULTS.entrySet().stream()
                .filter(functions -> functions.getValue().matcher(call.name()).matches())
                .map(functions -> functions.getKey().nullable())
                .findFirst()
                .orElseThrow(call::unsupported);
        if (IntStream.range(0, call.count())
                .anyMatch(other -> call.declaredType(other).equals(Types.NULL))) {
            throw call.unsupported();
        }
        DataType result = call.type(index) instanceof VariantType variant ? resultFor(index, variant) : declared;
        return new Bound(result, given -> {
            @Nullable Object[] values = new Object[given.rows()];
            Column column = given.column(index);
            ObjectColumn.rowsByType(column).forEach((type, rows) -> {
                if (type != Types.NOTHING) {
                    Bound bound = bindWith(index, type);
                    Column results = run(
                            bound,
                            given,
                            index,
                            ObjectColumn.unwrap(column, type, rows),
                            rows.stream().mapToInt(row -> row).toArray());
                    Column converted = call.cast(bound.type(), result).apply(results);
                    IntStream.range(0, rows.size())
                            .forEach(position -> values[rows.get(position)] = converted.value(position));
                }
            });
            ColumnBuilder output = ColumnBuilder.of(result);
            Arrays.asList(values).forEach(output::appendValue);
            return output.build();
        });
    }

    /** The one type that the function gives for the alternatives that it takes. */
    private DataType resultFor(int index, VariantType variant) {
        Set<DataType> results = new HashSet<>();
        for (DataType alternative : variant.alternatives()) {
            try {
                results.add(bindWith(index, alternative).type().unwrapped().nullable());
            } catch (ExecutionException notForThisType) {
                // A row of this type fails when the function runs.
            }
        }
        return results.stream()
                .filter(type -> results.size() == 1 && type.isNullable())
                .findFirst()
                .orElseThrow(call::unsupported);
    }

    private Bound bindWith(int index, DataType type) {
        List<Argument> changed = new ArrayList<>(arguments);
        changed.set(index, Argument.of(type));
        return call.bind(call.name(), changed);
    }

    private static Column run(Bound bound, Arguments given, int index, Column replacement, int[] rows) {
        return bound.kernel()
                .apply(new Arguments(
                        IntStream.range(0, given.count())
                                .mapToObj(each -> each == index
                                        ? replacement
                                        : given.encoded(each).take(rows))
                                .toList(),
                        rows.length));
    }
}
