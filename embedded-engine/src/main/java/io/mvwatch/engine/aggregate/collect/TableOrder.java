package io.mvwatch.engine.aggregate.collect;

import io.mvwatch.engine.binary.LittleEndian;
import io.mvwatch.engine.binary.MemoryImage;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.hash.CityHash;
import io.mvwatch.engine.hash.IntegerHashes;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** Puts distinct values into the order of ClickHouse's hash table, in which groupUniqArray lists them. */
final class TableOrder {
    private static final int FREE = -1;

    private final long[] hashes;
    private int[] slots = new int[0];
    private int size;

    private TableOrder(long[] hashes, int length) {
        this.hashes = hashes;
        grow(length);
    }

    /** Values with parts and integers of over 64 bits stay in the order of their arrival. */
    static List<Object> of(DataType type, List<Object> values) {
        if (!MemoryImage.exists(type) || (type.isInteger() && !type.isNativeInteger())) {
            return values;
        }
        ColumnBuilder builder = ColumnBuilder.of(type);
        values.forEach(builder::appendValue);
        Column column = builder.build();
        MemoryImage image = new MemoryImage(type);
        boolean numeric = type.isInteger()
                || type.isFloat()
                || type instanceof EnumType
                || type instanceof DateTimeType
                || type == Types.DATE
                || type == Types.IPV4;
        TableOrder table = new TableOrder(new long[values.size()], numeric ? 16 : 8);
        List<Object> ordered = new ArrayList<>();
        for (int row = 0; row < values.size(); row++) {
            Bytes bytes = image.of(column, row);
            table.hashes[row] = numeric
                    ? IntegerHashes.mix64(LittleEndian.get(bytes.array(), bytes.from(), bytes.length()))
                    : stringHash(bytes);
            if (numeric ? Arrays.equals(bytes.toArray(), new byte[bytes.length()]) : bytes.length() == 0) {
                ordered.add(values.get(row));
                table.size++;
            } else {
                table.insert(row);
            }
        }
        Arrays.stream(table.slots).filter(row -> row != FREE).forEach(row -> ordered.add(values.get(row)));
        return ordered;
    }

    /** A CRC of the whole words and then of the last eight bytes. */
    private static long stringHash(Bytes bytes) {
        if (bytes.length() < Long.BYTES) {
            return CityHash.of(bytes);
        }
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.array(), bytes.from(), Math.max(1, (bytes.length() - 1) / Long.BYTES) * Long.BYTES);
        checksum.update(bytes.array(), bytes.to() - Long.BYTES, Long.BYTES);
        return ~checksum.getValue();
    }

    private void insert(int row) {
        place(row);
        if (++size > slots.length / 2) {
            grow(4 * slots.length);
        }
    }

    private void place(int row) {
        int slot = (int) hashes[row] & (slots.length - 1);
        while (slots[slot] != FREE) {
            slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = row;
    }

    private void grow(int length) {
        int oldLength = slots.length;
        slots = Arrays.copyOf(slots, length);
        Arrays.fill(slots, oldLength, length, FREE);
        for (int slot = 0; slot < oldLength || slots[slot] != FREE; slot++) {
            int row = slots[slot];
            slots[slot] = FREE;
            if (row != FREE) {
                place(row);
            }
        }
    }
}
