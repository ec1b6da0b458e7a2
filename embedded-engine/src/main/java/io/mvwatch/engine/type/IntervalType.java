package io.mvwatch.engine.type;

import java.util.Locale;

/** A number of calendar or clock units. */
public enum IntervalType implements DataType {
    NANOSECOND,
    MICROSECOND,
    MILLISECOND,
    SECOND,
    MINUTE,
    HOUR,
    DAY,
    WEEK,
    MONTH,
    QUARTER,
    YEAR;

    /** The unit as it stands in function names, such as "Minute". */
    public String unit() {
        return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }

    @Override
    public Layout layout() {
        return Layout.LONG;
    }

    @Override
    public String toString() {
        return "Interval" + unit();
    }
}
