package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.hash.SipHash;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueWriter;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Types;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One value of a table's partition key. ClickHouse's id orders the partitions: it is made of the numbers and dates in
 * the key or, with a string among them, is a hash. For keys of other types the printed values stand in for it.
 */
public record PartitionKey(String id, boolean isRealId) implements Comparable<PartitionKey> {
    static final PartitionKey ALL = new PartitionKey("all", true);

    /** The tags with which ClickHouse hashes a value. */
    private static final int UNSIGNED = 1;

    private static final int SIGNED = 2;
    private static final int TEXT = 16;

    static PartitionKey of(List<DataType> declared, List<Column> columns, int row) {
        List<DataType> types = declared.stream().map(DataType::plain).toList();
        if (types.isEmpty()) {
            return ALL;
        }
        boolean numeric = types.stream().allMatch(PartitionKey::isNumeric);
        if (!numeric && types.stream().allMatch(type -> isNumeric(type) || type.isString())) {
            return new PartitionKey(hash(types, columns, row), true);
        }
        return new PartitionKey(
                IntStream.range(0, types.size())
                        .mapToObj(i -> text(types.get(i), columns.get(i), row))
                        .collect(Collectors.joining("-")),
                numeric);
    }

    private static boolean isNumeric(DataType type) {
        return type.isNativeInteger()
                || type.isDate()
                || type == Types.IPV4
                || type instanceof DateTimeType
                || type instanceof EnumType;
    }

    private static String text(DataType type, Column column, int row) {
        if (type == Types.DATE) {
            return LocalDate.ofEpochDay(column.getLong(row)).format(DateTimeFormatter.BASIC_ISO_DATE);
        } else if (isNumeric(type)) {
            return Numbers.wide(type, column, row).toString();
        }
        return new String(
                ValueWriter.of(type, column.slice(row, row + 1), TextForm.QUOTED, ZoneOffset.UTC)
                        .bytes(0)
                        .toArray(),
                StandardCharsets.ISO_8859_1);
    }

    private static String hash(List<DataType> types, List<Column> columns, int row) {
        ByteArrayOutputStream fields = new ByteArrayOutputStream();
        for (int i = 0; i < types.size(); i++) {
            DataType type = types.get(i);
            boolean signed = type instanceof IntegerType integer
                    ? integer.signed()
                    : type == Types.DATE32 || type instanceof EnumType;
            byte[] text = type.isString() ? columns.get(i).getBytes(row).toArray() : new byte[0];
            fields.write(type.isString() ? TEXT : signed ? SIGNED : UNSIGNED);
            fields.writeBytes(
                    littleEndian(type.isString() ? text.length : columns.get(i).getLong(row)));
            fields.writeBytes(text);
        }
        SipHash hash = new SipHash(Bytes.of(fields.toByteArray()));
        return HexFormat.of().formatHex(littleEndian(hash.low()))
                + HexFormat.of().formatHex(littleEndian(hash.high()));
    }

    private static byte[] littleEndian(long value) {
        return ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(value)
                .array();
    }

    @Override
    public int compareTo(PartitionKey other) {
        return id.compareTo(other.id);
    }
}
