package io.mvwatch.engine.text;

import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.FloatType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Layout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers from JSON numbers, truth values and strings. */
public final class JsonNumbers {
    private static final Pattern WHOLE = Pattern.compile("-?\\d{1,18}");
    private static final Pattern FRACTION = Pattern.compile("-?\\d{1,15}\\.\\d{1,15}");
    private static final Pattern PERHAPS_A_NUMBER = Pattern.compile("(?i)[-+.\\de]+|[-+]?(inf|infinity|nan)");

    private JsonNumbers() {}

    public static @Nullable Object from(Json value, DataType type) {
        if (value instanceof Json.Truth truth) {
            return whole(truth.value() ? BigInteger.ONE : BigInteger.ZERO, type);
        } else if (value instanceof Json.Whole whole) {
            return whole(whole.value(), type);
        } else if (value instanceof Json.Real real) {
            return real(real.value(), type);
        }
        return value instanceof Json.Text text ? parse(text.value(), type) : null;
    }

    private static @Nullable Object parse(String text, DataType type) {
        if (WHOLE.matcher(text).matches() || (type.layout() == Layout.WIDE && text.matches("\\d{1,38}"))) {
            return whole(new BigInteger(text), type);
        } else if (FRACTION.matcher(text).matches()) {
            return real(Double.parseDouble(text), type);
        } else if (PERHAPS_A_NUMBER.matcher(text).matches()) {
            throw new UnsupportedException("a number in the JSON string \"" + text + "\"");
        }
        return null;
    }

    private static @Nullable Object whole(BigInteger value, DataType type) {
        if (type instanceof IntegerType integer) {
            return !integer.wrap(value).equals(value)
                    ? null
                    : integer.isNativeInteger() ? (Object) value.longValue() : value;
        }
        return real(value.doubleValue(), type);
    }

    private static @Nullable Object real(double value, DataType type) {
        if (type instanceof FloatType floating) {
            return floating.round(value);
        }
        IntegerType integer = (IntegerType) type;
        return value < integer.minimum().doubleValue()
                        || value > integer.maximum().doubleValue()
                ? null
                : whole(new BigDecimal(value).toBigInteger(), type);
    }
}
