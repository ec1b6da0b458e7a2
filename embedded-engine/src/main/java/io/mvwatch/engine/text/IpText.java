package io.mvwatch.engine.text;

import io.mvwatch.engine.column.Bytes;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** IP addresses. The JDK's parser is not used because it looks names up and takes forms that ClickHouse refuses. */
public final class IpText {
    private static final int GROUPS = 8;
    private static final int V4_OFFSET = 12;
    private static final Pattern V4 = Pattern.compile("(?:(?:0|[1-9]\\d{0,2})\\.){3}(?:0|[1-9]\\d{0,2})");
    private static final Pattern GROUP_LIST = Pattern.compile("(?:\\p{XDigit}{1,4}(?::\\p{XDigit}{1,4}){0,7})?");

    private IpText() {}

    public static String formatV4(long address) {
        return (address >> 24 & 0xFF) + "." + (address >> 16 & 0xFF) + "." + (address >> 8 & 0xFF) + "."
                + (address & 0xFF);
    }

    /** Null if the text is not an address. */
    public static @Nullable Long parseV4(String text) {
        if (!V4.matcher(text).matches()) {
            return null;
        }
        long address = 0;
        for (String part : text.split("\\.", -1)) {
            int octet = Integer.parseInt(part);
            if (octet > 0xFF) {
                return null;
            }
            address = address << Byte.SIZE | octet;
        }
        return address;
    }

    /** The IPv6 address {@code ::ffff:a.b.c.d}. */
    public static Bytes mapped(long v4) {
        return Bytes.of(ByteBuffer.allocate(2 * GROUPS)
                .putLong(0)
                .putLong(0xFFFF_0000_0000L | v4)
                .array());
    }

    public static String formatV6(Bytes address) {
        ByteBuffer bytes = ByteBuffer.wrap(address.toArray());
        int gapStart = -1;
        int gapLength = 1;
        int zeros = 0;
        for (int group = 0; group < GROUPS; group++) {
            zeros = bytes.getChar(2 * group) == 0 ? zeros + 1 : 0;
            if (zeros > gapLength) {
                gapLength = zeros;
                gapStart = group + 1 - zeros;
            }
        }
        if (gapStart == 0 && (gapLength == 6 || (gapLength == 5 && bytes.getChar(10) == 0xFFFF))) {
            return (gapLength == 6 ? "::" : "::ffff:") + formatV4(bytes.getInt(V4_OFFSET));
        }
        return gapStart < 0
                ? groups(bytes, 0, GROUPS)
                : groups(bytes, 0, gapStart) + "::" + groups(bytes, gapStart + gapLength, GROUPS);
    }

    /** Null if the text is not an address. An IPv4 address is mapped. */
    public static @Nullable Bytes parseV6(String text) {
        int lastColon = text.lastIndexOf(':');
        Long tail = parseV4(text.substring(lastColon + 1));
        if (tail == null) {
            return parseGroups(text);
        }
        return lastColon < 0
                ? mapped(tail)
                : parseGroups(text.substring(0, lastColon + 1) + Long.toHexString(tail >> 16) + ":"
                        + Long.toHexString(tail & 0xFFFF));
    }

    private static @Nullable Bytes parseGroups(String text) {
        String[] sides = text.split("::", -1);
        ByteBuffer bytes = ByteBuffer.allocate(2 * GROUPS);
        int count = 0;
        for (int side = 0; side < sides.length; side++) {
            if (side > 1 || !GROUP_LIST.matcher(sides[side]).matches()) {
                return null;
            }
            String[] groups = sides[side].isEmpty() ? new String[0] : sides[side].split(":", -1);
            bytes.position(side == 0 ? 0 : 2 * (GROUPS - groups.length));
            for (String group : groups) {
                bytes.putChar((char) Integer.parseInt(group, 16));
            }
            count += groups.length;
        }
        return (sides.length == 1 ? count == GROUPS : count < GROUPS) ? Bytes.of(bytes.array()) : null;
    }

    private static String groups(ByteBuffer bytes, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(group -> Integer.toHexString(bytes.getChar(2 * group)))
                .collect(Collectors.joining(":"));
    }
}
