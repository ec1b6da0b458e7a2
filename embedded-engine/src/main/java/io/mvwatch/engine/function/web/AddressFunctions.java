package io.mvwatch.engine.function.web;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.string.Texts;
import io.mvwatch.engine.text.IpText;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** IP addresses as numbers, bytes and text. */
public final class AddressFunctions {
    private static final FixedStringType SIXTEEN_BYTES = new FixedStringType(16);
    private static final int V6_BITS = 128;

    private AddressFunctions() {}

    public static void declare(Family family) {
        family.add("IPv4NumToString", call -> printV4(call, UnaryOperator.identity()))
                .alias("INET_NTOA");
        family.add("IPv4NumToStringClassC", call -> printV4(call, text -> text.replaceFirst("\\d+$", "xxx")));
        family.add("IPv6NumToString", call -> {
                    require(call, 1, Types.IPV6, SIXTEEN_BYTES);
                    return Kernels.stringToString(
                            Types.STRING, (address, output) -> output.write(IpText.formatV6(address)));
                })
                .alias("INET6_NTOA");
        for (String suffix : List.of("", "OrDefault", "OrNull")) {
            family.add("IPv4StringToNum" + suffix, call -> parse(call, Types.UINT32, IpText::parseV4));
            family.add("IPv6StringToNum" + suffix, call -> parse(call, SIXTEEN_BYTES, AddressFunctions::eitherKind));
        }
        family.add("isIPv4String", call -> test(call, text -> IpText.parseV4(text) != null));
        family.add("isIPv6String", call -> test(call, text -> IpText.parseV6(text) != null && text.contains(":")));
        family.add("IPv4ToIPv6", call -> {
            require(call, 1, Types.IPV4);
            return Kernels.perRow(
                    Types.IPV6,
                    (arguments, row, output) ->
                            output.appendBytes(IpText.mapped(arguments.longs(0)[row])));
        });
        family.add("IPv4CIDRToRange", AddressFunctions::range);
        family.add("IPv6CIDRToRange", AddressFunctions::rangeV6);
        family.add("cutIPv6", AddressFunctions::cut);
        family.add("isIPAddressInRange", AddressFunctions::inRange);
    }

    private static void require(Call call, int count, DataType... firstTypes) {
        call.requireCount(count);
        if (!List.of(firstTypes).contains(call.type(0))) {
            throw call.unsupported();
        }
    }

    private static Bound printV4(Call call, UnaryOperator<String> change) {
        require(call, 1, Types.IPV4, Types.UINT8, Types.UINT16, Types.UINT32);
        return Texts.writing(
                Types.STRING,
                (arguments, row, output) ->
                        output.write(change.apply(IpText.formatV4(arguments.longs(0)[row]))));
    }

    private static @Nullable Bytes eitherKind(String text) {
        Long v4 = IpText.parseV4(text);
        return v4 == null ? IpText.parseV6(text) : IpText.mapped(v4);
    }

    private static Bound parse(Call call, DataType type, Function<String, @Nullable Object> parser) {
        Texts.require(call, "s");
        return Kernels.perRow(call.name().endsWith("OrNull") ? type.nullable() : type, (arguments, row, output) -> {
            String text = arguments.encoded(0).getString(row);
            Object address = parser.apply(text);
            if (address == null && call.name().endsWith("Num")) {
                throw call.refuse("cannot read the address '" + text + "'");
            }
            output.appendValue(address);
        });
    }

    private static Bound test(Call call, Predicate<String> test) {
        Texts.require(call, "s");
        return Kernels.stringToLong(Types.UINT8, text -> test.test(text.toString()) ? 1 : 0);
    }

    private static Bound range(Call call) {
        require(call, 2, Types.IPV4, Types.UINT32);
        call.require(1, Types.UINT8::equals);
        return Kernels.perRow(new TupleType(List.of(Types.IPV4, Types.IPV4)), (arguments, row, output) -> {
            long hosts = (1L << Math.max(0, Integer.SIZE - arguments.longs(1)[row])) - 1;
            output.appendValue(
                    List.of(arguments.longs(0)[row] & ~hosts, arguments.longs(0)[row] | hosts));
        });
    }

    private static Bound rangeV6(Call call) {
        require(call, 2, Types.IPV6, SIXTEEN_BYTES);
        call.require(1, Types.UINT8::equals);
        return Kernels.perRow(new TupleType(List.of(Types.IPV6, Types.IPV6)), (arguments, row, output) -> {
            Bytes address = arguments.column(0).getBytes(row);
            long prefix = arguments.longs(1)[row];
            output.appendValue(List.of(withHostBits(address, prefix, false), withHostBits(address, prefix, true)));
        });
    }

    /** Zeroes so many bytes at the end of an IPv6 address, or of a mapped IPv4 address. */
    private static Bound cut(Call call) {
        require(call, 3, Types.IPV6, SIXTEEN_BYTES);
        long ofV6 = call.constantLong(1);
        long ofV4 = call.constantLong(2);
        if (call.type(1) != Types.UINT8
                || call.type(2) != Types.UINT8
                || Math.max(ofV6, ofV4) > SIXTEEN_BYTES.length()) {
            throw call.refuse("cuts 0 to 16 bytes");
        }
        return Kernels.stringToString(Types.STRING, (address, output) -> {
            boolean mapped =
                    withHostBits(address, V6_BITS - Integer.SIZE, false).equals(IpText.mapped(0));
            output.write(IpText.formatV6(withHostBits(address, V6_BITS - Byte.SIZE * (mapped ? ofV4 : ofV6), false)));
        });
    }

    private static Bytes withHostBits(Bytes address, long prefix, boolean set) {
        byte[] bytes = address.toArray();
        for (int index = 0; index < bytes.length; index++) {
            int hosts = 0xFF >> Math.max(0, Math.min(Byte.SIZE, prefix - (long) Byte.SIZE * index));
            bytes[index] = (byte) (set ? bytes[index] | hosts : bytes[index] & ~hosts);
        }
        return Bytes.of(bytes);
    }

    private static Bound inRange(Call call) {
        Texts.require(call, "ss");
        return Texts.measuring(Types.UINT8, (arguments, row) -> {
            String text = arguments.encoded(0).getString(row);
            String[] range = arguments.encoded(1).getString(row).split("/", -1);
            Bytes address = eitherKind(text);
            Bytes prefix = eitherKind(range[0]);
            boolean v6 = range[0].contains(":");
            int hostBits = range.length == 2 && range[1].matches("\\d{1,3}")
                    ? (v6 ? V6_BITS : Integer.SIZE) - Integer.parseInt(range[1])
                    : -1;
            if (address == null || prefix == null || hostBits < 0) {
                throw call.refuse("needs an address and a range such as 10.0.0.0/8");
            }
            return v6 == text.contains(":")
                            && new BigInteger(1, address.toArray())
                                            .xor(new BigInteger(1, prefix.toArray()))
                                            .bitLength()
                                    <= hostBits
                    ? 1
                    : 0;
        });
    }
}
