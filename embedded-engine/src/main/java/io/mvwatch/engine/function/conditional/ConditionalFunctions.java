package io.mvwatch.engine.function.conditional;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.NullableColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.conversion.CommonType;
import io.mvwatch.engine.function.operator.Logic;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.Supertypes;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** if, CASE and the functions that replace or make NULL. */
public final class ConditionalFunctions {
    private ConditionalFunctions() {}

    public static void declare(Family family) {
        Trait[] lazy = {Trait.SEES_NULLS, Trait.LAZY, Trait.DROPS_LOW_CARDINALITY};
        family.add("if", ConditionalFunctions::ifThen).with(lazy).with(Trait.CASE_INSENSITIVE);
        family.add("multiIf", call -> multiIf(call, Integer.MAX_VALUE))
                .alias("caseWithoutExpr", "caseWithoutExpression")
                .with(lazy);
        family.add("caseWithExpression", ConditionalFunctions::caseOf)
                .alias("caseWithExpr")
                .with(lazy);
        family.add("coalesce", ConditionalFunctions::coalesce).with(Trait.SEES_NULLS, Trait.CASE_INSENSITIVE);
        family.add("ifNull", call -> {
                    call.requireCount(2);
                    return coalesce(call);
                })
                .with(Trait.SEES_NULLS, Trait.CASE_INSENSITIVE);
        family.add("nullIf", ConditionalFunctions::nullIf).with(Trait.SEES_NULLS, Trait.CASE_INSENSITIVE);
        family.add("assumeNotNull", ConditionalFunctions::assumeNotNull).with(Trait.SEES_NULLS);
        family.add("toNullable", call -> {
                    call.requireCount(1);
                    return new Bound(nullable(call), arguments -> NullableColumn.wrap(arguments.column(0)));
                })
                .with(Trait.SEES_NULLS);
        family.add("transform", Transform::bind).with(Trait.SEES_NULLS);
        family.add("greatest", call -> Extremes.bind(call, 1)).with(Trait.SEES_NULLS, Trait.CASE_INSENSITIVE);
        family.add("least", call -> Extremes.bind(call, -1)).with(Trait.SEES_NULLS, Trait.CASE_INSENSITIVE);
        family.add("clamp", Extremes::clamp);
    }

    private static Bound ifThen(Call call) {
        Bound choice = multiIf(call, 3);
        DataType condition = call.type(0).unwrapped();
        boolean mixesScales = call.type(1).unwrapped() instanceof DecimalType first
                && call.type(2).unwrapped() instanceof DecimalType second
                && first.scale() != second.scale();
        if (!call.isConstant(0)
                && (mixesScales
                        || !List.of(Types.UINT8, Types.BOOL, Types.NOTHING).contains(condition))) {
            throw call.unsupported();
        }
        if (call.isConstant(0) || !call.type(1).isNullable() || !call.type(2).equals(Types.NULL)) {
            return choice;
        }
        // Here ClickHouse takes the bits of the condition for the flags of NULL.
        return new Bound(choice.type(), arguments -> {
            if (IntStream.range(0, arguments.rows())
                    .anyMatch(row -> !arguments.column(0).isNull(row)
                            && arguments.column(0).getLong(row) > 1)) {
                throw new UnsupportedException("if(condition, nullable, NULL) with a condition above 1");
            }
            return choice.kernel().apply(arguments);
        });
    }

    private static Bound multiIf(Call call, int mostArguments) {
        call.requireCount(3, mostArguments);
        if (call.count() % 2 == 0) {
            throw call.refuse("needs an odd number of arguments");
        }
        for (int index = 0; index < call.count() - 1; index += 2) {
            call.require(index, Logic::isCondition);
        }
        Branches branches = new Branches(call, results(call, 1));
        return new Bound(
                branches.type(),
                arguments -> branches.choose(
                        arguments, (branch, rows) -> Columns.truth(Branches.forRows(arguments, 2 * branch, rows))));
    }

    private static Bound caseOf(Call call) {
        call.requireCount(4, Integer.MAX_VALUE);
        if (call.count() % 2 != 0) {
            throw call.refuse("needs an even number of arguments");
        }
        List<Bound> tests = IntStream.range(0, call.count() / 2 - 1)
                .mapToObj(branch ->
                        call.bind("isNotDistinctFrom", List.of(call.argument(0), call.argument(2 * branch + 1))))
                .toList();
        Branches branches = new Branches(call, results(call, 2));
        return new Bound(branches.type(), arguments -> {
            Column subject = arguments.column(0);
            return branches.choose(
                    arguments,
                    (branch, rows) -> Columns.truth(tests.get(branch)
                            .apply(subject.take(rows), Branches.forRows(arguments, 2 * branch + 1, rows))));
        });
    }

    /** Every second argument from {@code first} on, and the last. */
    private static int[] results(Call call, int first) {
        return IntStream.range(first, call.count())
                .filter(index -> (index - first) % 2 == 0 || index == call.count() - 1)
                .toArray();
    }

    private static Bound coalesce(Call call) {
        List<Integer> used = new ArrayList<>();
        for (int index = 0;
                index < call.count() && (used.isEmpty() || mayBeNull(call.type(used.get(used.size() - 1))));
                index++) {
            if (!call.type(index).equals(Types.NULL)) {
                used.add(index);
            }
        }
        if (used.isEmpty()) {
            return Bound.constant(Types.NULL, Columns.defaults(Types.NULL, 1));
        }
        int last = used.get(used.size() - 1);
        List<DataType> types = used.stream()
                .map(index ->
                        index == last ? call.type(index) : call.type(index).unwrapped())
                .toList();
        DataType type = Supertypes.find(types).orElseThrow(() -> CommonType.variant(call, types));
        List<UnaryOperator<Column>> casts =
                types.stream().map(from -> call.cast(from, type)).toList();
        return new Bound(
                type,
                arguments -> Branches.choose(
                        type,
                        arguments.rows(),
                        used.size(),
                        (branch, rows) -> present(Branches.forRows(arguments, used.get(branch), rows)),
                        (branch, rows) -> {
                            Column values = Branches.forRows(arguments, used.get(branch), rows);
                            return casts.get(branch).apply(used.get(branch) == last ? values : values.withoutNulls());
                        }));
    }

    private static boolean mayBeNull(DataType type) {
        return type.isNullable() || type.isDynamicOrVariant();
    }

    private static boolean[] present(Column column) {
        boolean[] present = new boolean[column.size()];
        for (int row = 0; row < present.length; row++) {
            present[row] = !column.isNull(row);
        }
        return present;
    }

    private static Bound nullIf(Call call) {
        call.requireCount(2);
        Bound equals = call.bind("equals", List.of(call.argument(0), call.argument(1)));
        return new Bound(nullable(call), arguments -> {
            boolean[] nulls = Columns.truth(equals.kernel().apply(arguments));
            Column values = arguments.column(0);
            for (int row = 0; row < nulls.length; row++) {
                nulls[row] |= values.isNull(row);
            }
            return new NullableColumn(values.withoutNulls(), nulls);
        });
    }

    /** ClickHouse leaves the result for a NULL open; here it is the type's default. */
    private static Bound assumeNotNull(Call call) {
        call.requireCount(1);
        DataType type = call.type(0).unwrapped();
        if (type == Types.NOTHING) {
            throw call.illegalType(0);
        } else if (type.isDynamicOrVariant()) {
            return Kernels.reinterpret(type);
        }
        return new Bound(type, arguments -> {
            Column column = arguments.column(0);
            int[] rows = new int[column.size()];
            Arrays.setAll(rows, row -> column.isNull(row) ? -1 : row);
            return Columns.takeOrDefault(type, column.withoutNulls(), rows);
        });
    }

    private static DataType nullable(Call call) {
        if (!call.type(0).nullable().isNullable()) {
            throw call.unsupported();
        }
        return call.type(0).nullable();
    }
}
