package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.FloatType;
import io.mvwatch.engine.type.LowCardinalityType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.NullableType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.TypeResolver;
import io.mvwatch.engine.type.Types;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The functions that take a type's name. */
public final class CastFunctions {
    private static final Pattern PLAIN_NUMBER = Pattern.compile("(-?)(\\d{1,15})(\\.\\d{1,15}|)");

    private CastFunctions() {}

    public static void declare(Family family) {
        Trait[] raw = {Trait.SEES_NULLS, Trait.SEES_LOW_CARDINALITY};
        family.add("CAST", call -> cast(call, withSourceZone(call, target(call, 2)), Casts.Accuracy.LOSSY))
                .with(raw)
                .with(Trait.CASE_INSENSITIVE);
        family.add("_CAST", call -> cast(call, target(call, 2), Casts.Accuracy.LOSSY))
                .with(raw);
        family.add("accurateCast", call -> cast(call, target(call, 2), Casts.Accuracy.EXACT))
                .with(raw);
        family.add(
                        "accurateCastOrNull",
                        call -> cast(call, nullable(call, target(call, 2)), Casts.Accuracy.EXACT_OR_NULL))
                .with(raw);
        family.add("accurateCastOrDefault", call -> orDefault(call, target(call, 3), 2))
                .with(raw);
        family.add("defaultValueOfTypeName", call -> defaultOf(call, TypeResolver.parse(call.constantString(0))))
                .with(raw);
        family.add("defaultValueOfArgumentType", call -> defaultOf(call, call.type(0)))
                .with(raw);
        family.add("toLowCardinality", call -> {
                    call.requireCount(1);
                    return Kernels.reinterpret(
                            new LowCardinalityType(call.type(0).plain()));
                })
                .with(raw);
        family.add("toTypeName", call -> {
                    call.requireCount(1);
                    return Bound.constant(Types.STRING, StringColumn.of(prettyName(call.type(0), 1)));
                })
                .with(raw);
    }

    /** An accurate cast whose failures give the argument at {@code fallback}, or without one the type's default. */
    static Bound orDefault(Call call, DataType to, int fallback) {
        if (call.count() > fallback && !call.type(fallback).equals(to)) {
            throw call.refuse("needs a default value of type " + to);
        }
        Bound attempt = cast(call, nullable(call, to.unwrapped()), Casts.Accuracy.EXACT_OR_NULL);
        if (to.isNullable() || to instanceof LowCardinalityType) {
            throw call.unsupported();
        }
        Column absent = to == Types.DATE32 ? Columns.constant(to, Days.FIRST_DATE32, 1) : Columns.defaults(to, 1);
        return new Bound(to, arguments -> {
            Column values = attempt.kernel().apply(arguments).flat();
            ColumnBuilder output = ColumnBuilder.of(to);
            for (int row = 0; row < values.size(); row++) {
                if (!values.isNull(row)
                        && to instanceof FloatType floating
                        && call.type(0).unwrapped().isString()) {
                    output.appendDouble(roughly(arguments.column(0).getString(row), floating));
                } else if (!values.isNull(row)) {
                    output.append(values.withoutNulls(), row);
                } else if (call.count() > fallback) {
                    output.append(arguments.column(fallback), row);
                } else {
                    output.append(absent, 0);
                }
            }
            return output.build();
        });
    }

    /** Here ClickHouse reads the two sides of the point apart, and adds them. */
    private static double roughly(String text, FloatType type) {
        Matcher parts = PLAIN_NUMBER.matcher(text);
        if (!parts.matches()) {
            throw new UnsupportedException("the number '" + text + "' in a conversion with a default");
        }
        double size = type.round(
                type.round(Double.parseDouble(parts.group(2))) + type.round(Double.parseDouble("0" + parts.group(3))));
        return parts.group(1).isEmpty() ? size : -size;
    }

    private static DataType target(Call call, int mostArguments) {
        call.requireCount(2, mostArguments);
        return TypeResolver.parse(call.constantString(1));
    }

    private static DataType nullable(Call call, DataType type) {
        if (!type.nullable().isNullable()) {
            throw call.unsupported();
        }
        return type.nullable();
    }

    /** A time that is cast to a type without a zone keeps its own. */
    private static DataType withSourceZone(Call call, DataType to) {
        String zone = Types.zoneName(call.type(0));
        if (zone == null || Types.zoneName(to) != null) {
            return to;
        }
        return to instanceof NullableType
                ? TimeCasts.inZone(to.unwrapped(), zone).nullable()
                : TimeCasts.inZone(to, zone);
    }

    private static Bound cast(Call call, DataType to, Casts.Accuracy accuracy) {
        if (call.type(0).plain().equals(to.plain())) {
            return Kernels.reinterpret(to);
        }
        UnaryOperator<Column> cast = new Casts(accuracy, call.environment().zone()).between(call.type(0), to);
        return new Bound(to, arguments -> cast.apply(arguments.column(0)));
    }

    private static Bound defaultOf(Call call, DataType type) {
        call.requireCount(1);
        return Bound.constant(type, Columns.constant(type, type == Types.DATE32 ? Days.FIRST_DATE32 : null, 1));
    }

    /** A named tuple has one element a line. */
    private static String prettyName(DataType type, int depth) {
        if (type instanceof ArrayType array) {
            return "Array(" + prettyName(array.element(), depth) + ")";
        } else if (type instanceof MapType map) {
            return "Map(" + prettyName(map.key(), depth) + ", " + prettyName(map.value(), depth) + ")";
        } else if (type instanceof TupleType tuple) {
            boolean named = !tuple.names().isEmpty();
            return IntStream.range(0, tuple.elements().size())
                    .mapToObj(index -> named
                            ? "\n" + "    ".repeat(depth)
                                    + elementName(tuple.names().get(index)) + " "
                                    + prettyName(tuple.elements().get(index), depth + 1)
                            : prettyName(tuple.elements().get(index), depth))
                    .collect(Collectors.joining(named ? "," : ", ", "Tuple(", ")"));
        }
        return type.toString();
    }

    private static String elementName(String name) {
        return name.matches("[A-Za-z_]\\w*") ? name : "`" + name + "`";
    }
}
