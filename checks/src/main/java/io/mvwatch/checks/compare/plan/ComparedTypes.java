package io.mvwatch.checks.compare.plan;

import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Types;

/** Chooses the type in which a column is compared. Casting to a type that loses data would repeat the target's fault. */
final class ComparedTypes {
    private ComparedTypes() {}

    /**
     * The target's type, or a wider one where it would wrap a number, cut its fraction or merge groups. Fewer digits of
     * a float or a time are a choice of storage, and are compared as stored.
     *
     * @param groupsWithinDay whether the view groups by this value and keeps parts of a day apart
     */
    static DataType widen(DataType stored, DataType written, boolean groupsWithinDay) {
        DataType wider = wider(stored.unwrapped(), written.unwrapped(), groupsWithinDay);
        if (wider.equals(stored.unwrapped())) {
            return stored.plain();
        }
        return stored.isNullable() ? wider.nullable() : wider;
    }

    private static DataType wider(DataType stored, DataType written, boolean groupsWithinDay) {
        if (stored instanceof IntegerType target && target != Types.BOOL) {
            if (written instanceof IntegerType view) {
                return widerInteger(target, view);
            }
            return written.isFloat() ? Types.FLOAT64 : written instanceof DecimalType view ? widest(view) : stored;
        }
        if (stored instanceof DecimalType target
                && written instanceof DecimalType view
                && view.scale() > target.scale()) {
            return widest(view);
        }
        return stored.isDate() && written.isDateTime() && groupsWithinDay ? written : stored;
    }

    private static DataType widest(DecimalType type) {
        return DecimalType.ofBits(Math.max(128, type.bits()), type.scale());
    }

    private static DataType widerInteger(IntegerType target, IntegerType view) {
        // An unsigned value in a signed column of its width keeps every bit, as hashes are often stored.
        if (target.bits() >= view.bits() && (target.signed() || !view.signed())) {
            return target;
        }
        if (!target.signed() && !view.signed()) {
            return view;
        }
        int bits = Math.max(
                target.signed() ? target.bits() : 2 * target.bits(), view.signed() ? view.bits() : 2 * view.bits());
        return IntegerType.of(Math.min(256, bits), true);
    }
}
