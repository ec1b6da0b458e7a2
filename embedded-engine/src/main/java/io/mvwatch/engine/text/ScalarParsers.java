package io.mvwatch.engine.text;

import io.mvwatch.engine.calendar.Zone;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.FloatType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parser of each type that has no parts. */
final class ScalarParsers {
    private static final Set<String> TRUE = Set.of("1", "true", "t", "y", "yes", "on", "enable", "enabled");
    private static final Set<String> FALSE = Set.of("0", "false", "f", "n", "no", "off", "disable", "disabled");
    private static final Pattern DECIMAL = Pattern.compile("([+-]?)(\\d*)(?:\\.(\\d*))?(?:[eE]([+-]?\\d{1,4}))?");
    private static final int SAFE_DIGITS = 18;

    private ScalarParsers() {}

    static ScalarParser of(DataType type, ScalarParser.Mode mode, ZoneId session) {
        if (type == Types.BOOL) {
            return ScalarParsers::bool;
        } else if (type instanceof IntegerType integer) {
            return text -> text.length() == 0 && mode == ScalarParser.Mode.INPUT
                    ? integer(Bytes.of("0"), integer, mode)
                    : integer(text, integer, mode);
        } else if (type instanceof IntervalType) {
            return of(Types.INT64, mode, session);
        } else if (type instanceof FloatType floating) {
            return text -> FloatText.parse(text.toString(), floating);
        } else if (type instanceof DecimalType decimal) {
            DecimalType bounds =
                    mode == ScalarParser.Mode.INPUT ? decimal : DecimalType.ofBits(decimal.bits(), decimal.scale());
            return text -> decimal(text.toString(), bounds);
        } else if (type.isDate()) {
            return text -> TimeText.parseDate(text.toString(), type, mode != ScalarParser.Mode.INPUT);
        } else if (type.isDateTime()) {
            Zone zone = Zone.of(type, session);
            BestEffortTime bestEffort = new BestEffortTime(type, zone, false);
            return mode == ScalarParser.Mode.BASIC
                    ? text -> TimeText.parseTime(text.toString(), type, zone)
                    : text -> bestEffort.parse(text.toString());
        }
        return ofTextual(type);
    }

    private static ScalarParser ofTextual(DataType type) {
        if (type == Types.STRING) {
            return text -> text;
        } else if (type instanceof FixedStringType fixed) {
            return text ->
                    text.length() > fixed.length() ? null : Bytes.of(Arrays.copyOf(text.toArray(), fixed.length()));
        } else if (type instanceof EnumType members) {
            return text -> member(text, members);
        } else if (type == Types.UUID) {
            return text -> UuidText.parse(text.toString());
        } else if (type == Types.IPV4) {
            return ScalarParsers::address;
        } else if (type == Types.IPV6) {
            return text -> IpText.parseV6(text.toString());
        } else if (type == Types.NOTHING) {
            return text -> null;
        }
        throw new UnsupportedException("reading " + type + " from text");
    }

    /** Some of ClickHouse's parsers take leading zeros and others do not. */
    private static @Nullable Long address(Bytes text) {
        Long address = IpText.parseV4(text.toString());
        if (address == null && IpText.parseV4(text.toString().replaceAll("\\b0+(?=\\d)", "")) != null) {
            throw new UnsupportedException("leading zeros in the IPv4 address " + text);
        }
        return address;
    }

    private static @Nullable Long bool(Bytes text) {
        String word = text.toString().toLowerCase(Locale.ROOT);
        return TRUE.contains(word) || FALSE.contains(word) ? Long.valueOf(TRUE.contains(word) ? 1 : 0) : null;
    }

    private static @Nullable Object integer(Bytes text, IntegerType type, ScalarParser.Mode mode) {
        boolean negative = text.length() > 0 && text.at(0) == '-';
        int start = negative || (text.length() > 0 && text.at(0) == '+') ? 1 : 0;
        if (start == text.length() || (negative && !type.signed())) {
            return null;
        }
        long value = 0;
        for (int position = start; position < text.length(); position++) {
            int digit = text.at(position) - '0';
            if (digit < 0 || digit > 9) {
                return null;
            }
            value = value * 10 + digit;
        }
        if (type.layout() == Layout.WIDE) {
            return type.wrap(new BigInteger(text.toString()));
        }
        value = negative ? -value : value;
        long wrapped = type.wrap(value);
        if (mode == ScalarParser.Mode.INPUT || mode == ScalarParser.Mode.CAST) {
            return wrapped;
        }
        if (text.length() <= SAFE_DIGITS) {
            return wrapped == value ? wrapped : null;
        }
        BigInteger exact = new BigInteger(text.toString());
        return type.wrap(exact).equals(exact) ? wrapped : null;
    }

    private static @Nullable Object decimal(String text, DecimalType type) {
        Matcher parts = DECIMAL.matcher(text);
        if (text.isEmpty() || !parts.matches()) {
            return null;
        }
        String fraction = Objects.requireNonNullElse(parts.group(3), "");
        BigInteger digits = new BigInteger(parts.group(1) + "0" + parts.group(2) + fraction);
        BigInteger unscaled =
                new BigDecimal(digits, fraction.length() - TimeText.number(parts, 4) - type.scale()).toBigInteger();
        if (new BigDecimal(unscaled).precision() > type.precision()) {
            return null;
        }
        return type.layout() == Layout.WIDE ? unscaled : (Object) unscaled.longValue();
    }

    private static @Nullable Object member(Bytes text, EnumType type) {
        OptionalLong named = type.valueOf(text.toString());
        if (named.isPresent()) {
            return named.getAsLong();
        }
        return integer(text, Types.INT16, ScalarParser.Mode.CHECKED) instanceof Long value
                        && type.nameOf(value).isPresent()
                ? value
                : null;
    }
}
