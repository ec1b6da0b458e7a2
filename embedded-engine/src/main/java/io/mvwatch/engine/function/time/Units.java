package io.mvwatch.engine.function.time;

import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.type.IntervalType;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The sizes and spellings of the units of time. */
final class Units {
    static final long NANOSECONDS = 1_000_000_000;

    private static final Map<String, IntervalType> ABBREVIATIONS = abbreviations();

    private Units() {}

    /** The unit that a constant argument names in the singular; {@code abbreviated} allows dateDiff's other spellings. */
    static IntervalType named(Call call, int index, boolean abbreviated) {
        String name = call.constantString(index).toLowerCase(Locale.ROOT);
        IntervalType unit = ABBREVIATIONS.get(name);
        if (unit == null || !(abbreviated || unit.name().equalsIgnoreCase(name))) {
            throw new UnsupportedException("the unit '" + name + "' in " + call.name());
        }
        return unit;
    }

    /** The decimal places of a unit below the second, and 0 for the others. */
    static int scale(IntervalType unit) {
        return 3
                * (1
                        + List.of(IntervalType.MILLISECOND, IntervalType.MICROSECOND, IntervalType.NANOSECOND)
                                .indexOf(unit));
    }

    /** How many seconds, days or months a unit from the second up has, whichever measures it exactly. */
    static int size(IntervalType unit) {
        return switch (unit) {
            case NANOSECOND, MICROSECOND, MILLISECOND, SECOND, DAY, MONTH -> 1;
            case MINUTE -> 60;
            case HOUR -> 3600;
            case WEEK -> 7;
            case QUARTER -> 3;
            case YEAR -> 12;
        };
    }

    static long powerOfTen(int exponent) {
        return (long) Math.pow(10, exponent);
    }

    private static Map<String, IntervalType> abbreviations() {
        Iterator<String> shortNames = List.of(
                        "ns", "us u", "ms", "ss s", "mi n", "hh h", "dd d", "wk ww", "mm m", "qq q", "yy yyyy")
                .iterator();
        Map<String, IntervalType> units = new HashMap<>();
        for (IntervalType unit : IntervalType.values()) {
            String name = unit.name().toLowerCase(Locale.ROOT);
            Stream.of((name + " " + name + "s " + shortNames.next()).split(" ", -1))
                    .forEach(spelling -> units.put(spelling, unit));
        }
        return Map.copyOf(units);
    }
}
