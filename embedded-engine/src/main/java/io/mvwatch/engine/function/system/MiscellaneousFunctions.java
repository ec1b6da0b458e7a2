package io.mvwatch.engine.function.system;

import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.ConstantColumn;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.operator.Logic;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** What fits no other family. */
public final class MiscellaneousFunctions {
    private static final int LONGEST_SLEEP_SECONDS = 3;

    private MiscellaneousFunctions() {}

    public static void declare(Family family) {
        Trait[] raw = {Trait.SEES_NULLS, Trait.SEES_LOW_CARDINALITY, Trait.NEVER_CONSTANT};
        family.add("materialize", MiscellaneousFunctions::same).with(raw);
        family.add("identity", MiscellaneousFunctions::same).with(raw);
        family.add("ignore", call -> always(0)).with(raw);
        family.add("indexHint", call -> always(1)).with(raw).with(Trait.LAZY);
        family.add("throwIf", MiscellaneousFunctions::throwIf).with(Trait.NEVER_CONSTANT);
        family.add("sleep", MiscellaneousFunctions::sleep).with(Trait.NEVER_CONSTANT);
        family.add("sleepEachRow", MiscellaneousFunctions::sleep).with(Trait.NEVER_CONSTANT);
        family.add("currentDatabase", call -> {
                    call.requireCount(0);
                    return Bound.constant(
                            Types.STRING, StringColumn.of(call.environment().database()));
                })
                .alias("DATABASE", "SCHEMA", "current_database")
                .with(Trait.CASE_INSENSITIVE, Trait.NON_DETERMINISTIC);
        family.add(
                "formatReadableSize",
                call -> readable(
                        call, 1024, List.of(" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB", " ZiB", " YiB")));
        family.add(
                "formatReadableDecimalSize",
                call -> readable(call, 1000, List.of(" B", " KB", " MB", " GB", " TB", " PB", " EB", " ZB", " YB")));
        family.add(
                "formatReadableQuantity",
                call -> readable(
                        call,
                        1000,
                        List.of("", " thousand", " million", " billion", " trillion", " quadrillion", " quintillion")));
    }

    private static Bound same(Call call) {
        call.requireCount(1);
        return new Bound(call.type(0), arguments -> arguments.column(0));
    }

    private static Bound always(long value) {
        return new Bound(Types.UINT8, arguments -> new ConstantColumn(LongColumn.of(value), arguments.rows()));
    }

    private static Bound throwIf(Call call) {
        call.requireCount(1, 2);
        call.require(0, Logic::isCondition);
        if (call.type(0).isFloat()) {
            throw call.unsupported();
        }
        String message = call.count() == 2 ? call.constantString(1) : "Value passed to 'throwIf' function is non-zero";
        return new Bound(Types.UINT8, arguments -> {
            if (Rows.where(Columns.truth(arguments.column(0)), true).length > 0) {
                throw new ExecutionException(message);
            }
            return new LongColumn(new long[arguments.rows()]);
        });
    }

    /** The engine's clock is passed in, so there is nothing to wait for. */
    private static Bound sleep(Call call) {
        call.requireCount(1);
        call.require(0, DataType::isNumber);
        double seconds = Numbers.doubles(call.type(0), call.constant(0))[0];
        if (!(seconds >= 0 && seconds <= LONGEST_SLEEP_SECONDS)) {
            throw call.refuse("sleeps for 0 to " + LONGEST_SLEEP_SECONDS + " seconds");
        }
        return always(0);
    }

    private static Bound readable(Call call, int base, List<String> units) {
        call.requireCount(1);
        call.require(0, DataType::isNumber);
        return new Bound(Types.STRING, arguments -> {
            StringColumnBuilder output = new StringColumnBuilder();
            for (double value : Numbers.doubles(call.type(0), arguments.column(0))) {
                output.appendString(readable(value, base, units));
            }
            return output.build();
        });
    }

    private static String readable(double value, int base, List<String> units) {
        double scaled = value;
        for (String unit : units) {
            if (Math.abs(scaled) < base) {
                return (Double.compare(scaled, 0) < 0 ? "-" : "")
                        + new BigDecimal(Math.abs(scaled))
                                .setScale(2, RoundingMode.HALF_UP)
                                .toPlainString()
                        + unit;
            }
            scaled /= base;
        }
        throw new UnsupportedException("a readable form of " + value);
    }
}
