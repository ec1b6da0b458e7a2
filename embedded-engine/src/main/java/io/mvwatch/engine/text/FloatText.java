package io.mvwatch.engine.text;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.mvwatch.engine.type.FloatType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Floats in the fewest digits that read back as the same value. */
public final class FloatText {
    private static final int LONGEST_PLAIN = 21;
    private static final int MOST_LEADING_ZEROS = 5;
    private static final Pattern FINITE = Pattern.compile("[+-]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d+)?");
    private static final Pattern SPECIAL = Pattern.compile("(?i)([+-]?)(?:(inf(?:inity)?)|nan(?:\\(\\w*\\))?)");

    private FloatText() {}

    public static String format(double value, FloatType type) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
        }
        if (value == 0) {
            return 1 / value > 0 ? "0" : "-0";
        }
        BigDecimal shortest = shortest(value, type).stripTrailingZeros();
        int point = shortest.precision() - shortest.scale();
        if (point <= LONGEST_PLAIN && point >= -MOST_LEADING_ZEROS) {
            return shortest.toPlainString();
        }
        return shortest.movePointLeft(point - 1).stripTrailingZeros().toPlainString() + "e" + (point - 1);
    }

    static @Nullable Double parse(String text, FloatType type) {
        if (FINITE.matcher(text).matches()) {
            return type == FloatType.FLOAT32 ? (double) Float.parseFloat(text) : Double.parseDouble(text);
        }
        Matcher special = SPECIAL.matcher(text);
        if (!special.matches()) {
            return null;
        }
        return special.group(2) == null
                ? Double.NaN
                : special.group(1).equals("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }

    /** Java 17's own toString is not always shortest; Jackson's is, but gives two digits where one would do. */
    private static BigDecimal shortest(double value, FloatType type) {
        BigDecimal digits = new BigDecimal(
                type == FloatType.FLOAT32
                        ? NumberOutput.toString((float) value, true)
                        : NumberOutput.toString(value, true));
        if (digits.precision() != 2 || Math.abs(value) > Float.MIN_NORMAL) {
            return digits;
        }
        BigDecimal single = new BigDecimal(value).round(new MathContext(1, RoundingMode.HALF_EVEN));
        return type.round(single.doubleValue()) == value ? single : digits;
    }
}
