package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.calendar.Zone;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.text.BestEffortTime;
import io.mvwatch.engine.text.ScalarParser;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.Types;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The toX functions, with their OrNull, OrZero and OrDefault forms. */
public final class ConversionFunctions {
    private static final int DEFAULT_SCALE = 3;

    /** The result type, and how many leading arguments it took to say so. */
    private record Target(DataType type, int arguments) {}

    private ConversionFunctions() {}

    public static void declare(Family family) {
        Stream.of(IntegerType.values()).filter(type -> type != Types.BOOL).forEach(type -> declareForms(family, type));
        Stream.of(Types.FLOAT32, Types.FLOAT64, Types.DATE32, Types.UUID, Types.IPV4, Types.IPV6)
                .forEach(type -> declareForms(family, type));
        for (int bits = Integer.SIZE; bits <= 256; bits *= 2) {
            int width = bits;
            declareForms(family, "toDecimal" + bits, call -> new Target(DecimalType.ofBits(width, scale(call)), 2));
        }
        declareForms(family, Types.DATE);
        declareForms(family, "toDateTime", ConversionFunctions::dateTime);
        declareForms(family, "toDateTime64", ConversionFunctions::dateTime64);
        family.add("DATE", call -> convert(call, new Target(Types.DATE, 1))).with(Trait.CASE_INSENSITIVE);

        family.add("toDateTime32", call -> convert(call, dateTime(call)));
        family.add("toBool", call -> convert(call, new Target(Types.BOOL, 1))).with(Trait.DROPS_LOW_CARDINALITY);
        family.add("toString", call -> convert(call, new Target(Types.STRING, 1)));
        family.add("toFixedString", call -> {
            call.require(0, DataType::isString);
            return convert(
                    call, new Target(new FixedStringType((int) Math.min(call.constantLong(1), Integer.MAX_VALUE)), 2));
        });
        for (IntervalType unit : IntervalType.values()) {
            family.add("to" + unit, call -> convert(call, new Target(unit, 1)));
        }
        declareBestEffort(family, "parseDateTimeBestEffort", ConversionFunctions::dateTime, false);
        declareBestEffort(family, "parseDateTimeBestEffortUS", ConversionFunctions::dateTime, true);
        declareBestEffort(family, "parseDateTime32BestEffort", ConversionFunctions::dateTime, false);
        declareBestEffort(family, "parseDateTime64BestEffort", ConversionFunctions::dateTime64, false);
        declareBestEffort(family, "parseDateTime64BestEffortUS", ConversionFunctions::dateTime64, true);
    }

    private static void declareForms(Family family, DataType type) {
        declareForms(family, "to" + type, call -> new Target(type, 1));
    }

    private static void declareForms(Family family, String name, Function<Call, Target> target) {
        family.add(name, call -> convert(call, target.apply(call)));
        family.add(name + "OrNull", call -> parse(call, target.apply(call)));
        family.add(name + "OrZero", call -> orZero(parse(call, target.apply(call))));
        if (name.startsWith("toDateTime")) {
            family.add(name + "OrDefault", call -> {
                        if (call.type(0).isNullable()
                                || call.count() > target.apply(call).arguments()) {
                            throw call.unsupported();
                        }
                        return orZero(parse(call, target.apply(call)));
                    })
                    .with(Trait.SEES_NULLS);
        } else {
            family.add(name + "OrDefault", call -> {
                        Target to = target.apply(call);
                        call.requireCount(to.arguments(), to.arguments() + 1);
                        return CastFunctions.orDefault(call, to.type(), to.arguments());
                    })
                    .with(Trait.SEES_NULLS);
        }
    }

    private static void declareBestEffort(
            Family family, String name, Function<Call, Target> target, boolean monthFirst) {
        family.add(name, call -> bestEffort(call, target.apply(call), monthFirst, false));
        family.add(name + "OrNull", call -> bestEffort(call, target.apply(call), monthFirst, true));
        family.add(name + "OrZero", call -> orZero(bestEffort(call, target.apply(call), monthFirst, true)));
    }

    private static int scale(Call call) {
        call.require(1, DataType::isNativeInteger);
        return (int) Days.clamp(call.constantLong(1), -1, Integer.MAX_VALUE);
    }

    private static Target dateTime(Call call) {
        if (call.count() > 1 && call.type(1).isInteger()) {
            return scale(call) == 0 ? new Target(new DateTimeType(zoneName(call, 2)), 3) : dateTime64(call);
        }
        return new Target(new DateTimeType(zoneName(call, 1)), 2);
    }

    private static Target dateTime64(Call call) {
        int scale = call.count() == 1 && !call.name().equals("toDateTime64") ? DEFAULT_SCALE : scale(call);
        return new Target(new DateTime64Type(scale, zoneName(call, 2)), 3);
    }

    private static @Nullable String zoneName(Call call, int index) {
        return ZoneArgument.name(call, index, 0);
    }

    private static Bound convert(Call call, Target target) {
        DataType to = target.type();
        boolean takesZone = to.isDate() || (to == Types.STRING && call.type(0).isDateTime());
        call.requireCount(1, target.arguments() + (takesZone ? 1 : 0));
        String zone = takesZone ? zoneName(call, 1) : null;
        DataType from = takesZone ? TimeCasts.inZone(call.type(0), zone) : call.type(0);
        if (from.equals(to)) {
            return Kernels.reinterpret(to);
        }
        // With a Nullable argument ClickHouse has somewhere to put a text that does not parse.
        DataType result = from.isString() && call.declaredType(0).isNullable() && !to.isString() ? to.nullable() : to;
        UnaryOperator<Column> cast = new Casts(
                        Casts.Accuracy.LOSSY, zone == null ? call.environment().zone() : Types.zone(zone))
                .between(from, result);
        return new Bound(result, arguments -> cast.apply(arguments.column(0)));
    }

    private static Bound parse(Call call, Target target) {
        call.requireCount(1, target.arguments());
        if (!call.type(0).isString()) {
            throw call.unsupported();
        }
        DataType to = target.type().nullable();
        UnaryOperator<Column> cast =
                new ScalarCasts(call.environment().zone()).parsing(call.type(0), to, ScalarParser.Mode.BASIC);
        return new Bound(to, arguments -> cast.apply(arguments.column(0)));
    }

    private static Bound bestEffort(Call call, Target target, boolean monthFirst, boolean orNull) {
        call.requireCount(1, target.arguments());
        call.require(0, DataType::isString);
        BestEffortTime parser = new BestEffortTime(
                target.type(), Zone.of(target.type(), call.environment().zone()), monthFirst);
        DataType to = orNull ? target.type().nullable() : target.type();
        UnaryOperator<Column> cast = ScalarCasts.parsing(call.type(0), to, text -> parser.parse(text.toString()));
        return new Bound(to, arguments -> cast.apply(arguments.column(0)));
    }

    private static Bound orZero(Bound orNull) {
        DataType to = orNull.type().unwrapped();
        Object zero = to == Types.DATE32 ? Days.FIRST_DATE32 : null;
        UnaryOperator<Column> fill =
                ColumnMaps.rows(to, (column, row) -> column.isNull(row) ? zero : column.value(row));
        return new Bound(to, arguments -> fill.apply(orNull.kernel().apply(arguments)));
    }
}
