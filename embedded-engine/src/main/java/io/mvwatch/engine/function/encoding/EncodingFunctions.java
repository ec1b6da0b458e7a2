package io.mvwatch.engine.function.encoding;

import com.google.common.io.BaseEncoding;
import io.mvwatch.engine.aggregate.StateColumns;
import io.mvwatch.engine.binary.MemoryImage;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.conversion.Padding;
import io.mvwatch.engine.function.string.Texts;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.Types;
import java.util.HexFormat;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Bytes as digits and letters, and back. */
public final class EncodingFunctions {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private EncodingFunctions() {}

    public static void declare(Family family) {
        family.add("hex", call -> digits(call, value -> HEX.toHexDigits((byte) value)))
                .with(Trait.CASE_INSENSITIVE);
        family.add(
                        "bin",
                        call -> digits(
                                call,
                                value -> Integer.toBinaryString(value | 0x100).substring(1)))
                .with(Trait.CASE_INSENSITIVE);
        family.add("unhex", call -> fromDigits(call, 16, 2)).with(Trait.CASE_INSENSITIVE);
        family.add("unbin", call -> fromDigits(call, 2, Byte.SIZE)).with(Trait.CASE_INSENSITIVE);
        family.add(
                        "base64Encode",
                        call -> Texts.mapping(
                                call,
                                text -> Bytes.of(java.util.Base64.getEncoder().encode(text.toArray()))))
                .alias("TO_BASE64");
        family.add(
                "base64URLEncode",
                call -> Texts.mapping(
                        call,
                        text -> Bytes.of(java.util.Base64.getUrlEncoder()
                                .withoutPadding()
                                .encode(text.toArray()))));
        family.add(
                "base32Encode",
                call -> Texts.mapping(
                        call, text -> Bytes.of(BaseEncoding.base32().encode(text.toArray()))));
        family.add("base64Decode", call -> decoding(call, BaseEncoding.base64(), false))
                .alias("FROM_BASE64");
        family.add("tryBase64Decode", call -> decoding(call, BaseEncoding.base64(), true));
        family.add(
                "base64URLDecode",
                call -> decoding(call, BaseEncoding.base64Url().omitPadding(), false));
        family.add("base32Decode", call -> decoding(call, BaseEncoding.base32(), false));
    }

    /** An integer is written from its highest byte that is not zero; other values as they lie in memory. */
    private static Bound digits(Call call, IntFunction<String> digitsOfByte) {
        call.requireCount(1);
        DataType given = call.type(0);
        DataType type = given instanceof AggregateFunctionType ? Types.STRING : given;
        if (!MemoryImage.exists(type)
                || type instanceof EnumType
                || type instanceof IntervalType
                || type == Types.DATE32
                || type instanceof DateTime64Type) {
            throw call.unsupported();
        }
        UnaryOperator<Column> serialize = given instanceof AggregateFunctionType states
                ? StateColumns.serializer(states)
                : UnaryOperator.identity();
        boolean integer = type.isInteger() || type == Types.DATE || type == Types.IPV4 || type instanceof DateTimeType;
        Bytes[] digits =
                IntStream.range(0, 256).mapToObj(digitsOfByte).map(Bytes::of).toArray(Bytes[]::new);
        return new Bound(Types.STRING, arguments -> {
            Column column = serialize.apply(arguments.column(0));
            MemoryImage image = new MemoryImage(type);
            StringColumnBuilder output = new StringColumnBuilder();
            for (int row = 0; row < column.size(); row++) {
                Bytes bytes = type == Types.UUID ? column.getBytes(row) : image.of(column, row);
                int length = integer ? Math.max(1, Padding.strip(bytes).length()) : bytes.length();
                for (int index = 0; index < length; index++) {
                    output.write(digits[bytes.at(integer ? length - 1 - index : index)]);
                }
                output.endRow();
            }
            return output.build();
        });
    }

    private static Bound fromDigits(Call call, int radix, int digitsPerByte) {
        Texts.require(call, "t");
        return Kernels.stringToString(Types.STRING, (text, output) -> {
            int value = 0;
            for (int index = 0; index < text.length(); index++) {
                int digit = Character.digit(text.at(index), radix);
                if (digit < 0) {
                    throw new UnsupportedException(call.name() + " of a text with other characters than digits");
                }
                value = value * radix + digit;
                if ((text.length() - 1 - index) % digitsPerByte == 0) {
                    output.write(value);
                    value = 0;
                }
            }
        });
    }

    /** Decoders differ in how much they forgive, so only text that is plainly right or plainly wrong is judged. */
    private static Bound decoding(Call call, BaseEncoding encoding, boolean forgiving) {
        return Texts.mapping(call, bytes -> {
            String text = bytes.toString();
            if (encoding.canDecode(text)
                    && encoding.encode(encoding.decode(text)).equals(text)) {
                return Bytes.of(encoding.decode(text));
            } else if (text.matches("[\\w\\s+/=-]*")) {
                throw new UnsupportedException(call.name() + " of text that is not in its standard form");
            } else if (forgiving) {
                return Bytes.EMPTY;
            }
            throw call.refuse("cannot decode '" + text + "'");
        });
    }
}
