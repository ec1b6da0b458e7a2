package io.mvwatch.engine.function.conversion;

import io.mvwatch.engine.aggregate.StateColumns;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.DecimalDigits;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.text.IpText;
import io.mvwatch.engine.text.ScalarParser;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueWriter;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Conversions to a type that has no parts, from one that is not Nullable. */
record ScalarCasts(ZoneId session) {
    private static final FixedStringType SIXTEEN_BYTES = new FixedStringType(16);

    UnaryOperator<Column> between(DataType from, DataType to) {
        if (from.equals(to) || (from.equals(SIXTEEN_BYTES) && to == Types.IPV6)) {
            return UnaryOperator.identity();
        } else if (from.layout() == Layout.STATE || to.layout() == Layout.STATE) {
            return betweenStates(from, to);
        } else if (to == Types.STRING) {
            return printing(from);
        } else if (from.isString()) {
            return parsing(from, to, ScalarParser.Mode.CAST);
        } else if (from.layout() == Layout.ARRAY || from.layout() == Layout.TUPLE) {
            throw new ExecutionException("Cannot convert " + from + " to " + to);
        } else if (to instanceof EnumType members) {
            return toEnum(from, members);
        } else if (from.layout() == Layout.BYTES || to.layout() == Layout.BYTES || to == Types.IPV4) {
            return betweenIdentifiers(from, to);
        } else if (to.isDate() || to.isDateTime()) {
            return TimeCasts.between(from, to, session);
        } else if (to instanceof IntervalType && (from.isInteger() || from.isFloat())) {
            return NumberCasts.between(from, Types.INT64);
        }
        return NumberCasts.between(from, to);
    }

    /** A text that does not parse gives NULL if {@code to} is Nullable, and fails if it is not. */
    UnaryOperator<Column> parsing(DataType from, DataType to, ScalarParser.Mode mode) {
        if (from.equals(SIXTEEN_BYTES) && (to.unwrapped() == Types.UUID || to.unwrapped() == Types.IPV6)) {
            throw unsupported(from, to);
        }
        return parsing(from, to, ScalarParser.of(to.unwrapped(), mode, session));
    }

    static UnaryOperator<Column> parsing(DataType from, DataType to, ScalarParser parser) {
        boolean padded = from instanceof FixedStringType && !to.unwrapped().isString();
        return column -> {
            ColumnBuilder output = ColumnBuilder.of(to);
            for (int row = 0; row < column.size(); row++) {
                Bytes text = padded ? Padding.strip(column.getBytes(row)) : column.getBytes(row);
                if (padded && text.length() == 0) {
                    throw new UnsupportedException("converting a FixedString of zero bytes to " + to);
                }
                Object value = parser.parse(text);
                if (value == null && (!to.isNullable() || (to.unwrapped() == Types.BOOL))) {
                    throw ScalarParser.refusal(text, to);
                }
                output.appendValue(value);
            }
            return output.build();
        };
    }

    static UnsupportedException unsupported(DataType from, DataType to) {
        return new UnsupportedException("converting " + from + " to " + to);
    }

    private UnaryOperator<Column> printing(DataType from) {
        return column -> {
            Optional<StringColumn> digits =
                    from instanceof IntegerType && from != Types.BOOL && column instanceof LongColumn longs
                            ? DecimalDigits.of(longs.values())
                            : Optional.empty();
            if (digits.isPresent()) {
                return digits.get();
            }
            ValueWriter writer = from instanceof FixedStringType
                    ? (row, output) -> output.write(Padding.strip(column.getBytes(row)))
                    : ValueWriter.of(from, column, TextForm.PLAIN, session);
            StringColumnBuilder output = new StringColumnBuilder();
            for (int row = 0; row < column.size(); row++) {
                writer.write(row, output);
                output.endRow();
            }
            return output.build();
        };
    }

    private static UnaryOperator<Column> betweenStates(DataType from, DataType to) {
        if (from instanceof AggregateFunctionType source
                && to instanceof AggregateFunctionType target
                && source.holdsSameStatesAs(target)) {
            return UnaryOperator.identity();
        } else if (from instanceof AggregateFunctionType source
                && to instanceof AggregateFunctionType target
                && source.function().equals(target.function())
                && source.function().matches("sum|min|max|avg|any|anyLast|argMin|argMax|uniq|uniqExact")) {
            throw new ExecutionException("Cannot convert " + from + " to " + to);
        } else if (from instanceof AggregateFunctionType source && to == Types.STRING) {
            return StateColumns.serializer(source);
        } else if (from == Types.STRING && to instanceof AggregateFunctionType target) {
            Function<BinaryInput, Bytes> reader = StateColumns.reader(target);
            return ColumnMaps.rows(to, (column, row) -> reader.apply(new BinaryInput(column.getBytes(row))));
        }
        throw unsupported(from, to);
    }

    private static UnaryOperator<Column> toEnum(DataType from, EnumType to) {
        if (from instanceof EnumType source) {
            for (EnumType.Member member : source.members()) {
                if (to.valueOf(member.name()).orElse(member.value()) != member.value()) {
                    throw new ExecutionException(
                            "Cannot convert " + from + " to " + to + ": '" + member.name() + "' changes its value");
                }
            }
        } else if (!from.isNativeInteger()) {
            throw unsupported(from, to);
        }

        return ColumnMaps.longs(value -> {
            if (to.nameOf(value).isEmpty()) {
                throw new ExecutionException("The value " + value + " is not in " + to);
            }
            return value;
        });
    }

    private static UnaryOperator<Column> betweenIdentifiers(DataType from, DataType to) {
        if (to == Types.IPV4 && from instanceof IntegerType integer && from.isNativeInteger() && !integer.signed()) {
            return NumberCasts.between(from, Types.UINT32);
        } else if (from == Types.IPV4 && to == Types.IPV6) {
            return ColumnMaps.rows(to, (column, row) -> IpText.mapped(column.getLong(row)));
        } else if (from == Types.IPV6 && to == Types.IPV4) {
            return ColumnMaps.rows(to, (column, row) -> unmapped(column.getBytes(row)));
        } else if (from.layout() == Layout.BYTES && to == IntegerType.UINT128) {
            return ColumnMaps.rows(
                    to, (column, row) -> new BigInteger(1, column.getBytes(row).toArray()));
        } else if (from == Types.IPV6 && to.equals(SIXTEEN_BYTES)) {
            return UnaryOperator.identity();
        }
        throw unsupported(from, to);
    }

    private static long unmapped(Bytes address) {
        long low = Integer.toUnsignedLong(new BigInteger(address.toArray()).intValue());
        if (!IpText.mapped(low).equals(address)) {
            throw new ExecutionException("The address " + IpText.formatV6(address) + " is not a mapped IPv4 address");
        }
        return low;
    }
}
