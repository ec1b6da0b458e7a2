package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueWriter;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.Types;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;

/**
 * One value of a table's partition key. Partitions are ordered by ClickHouse's id where that is made of
 * numbers and dates; for other keys the id is a hash, and the values stand in for it.
 */
public record PartitionKey(String id, boolean isRealId) implements Comparable<PartitionKey> {
    static final PartitionKey ALL = new PartitionKey("all", true);

    static PartitionKey of(List<DataType> types, List<Column> columns, int row) {
        List<String> parts = new ArrayList<>();
        boolean real = true;
        for (int i = 0; i < types.size(); i++) {
            DataType type = types.get(i).plain();
            if (type == Types.DATE) {
                parts.add(LocalDate.ofEpochDay(columns.get(i).getLong(row)).format(DateTimeFormatter.BASIC_ISO_DATE));
            } else if (type.isNativeInteger()
                    || type == Types.DATE32
                    || type == Types.IPV4
                    || type instanceof DateTimeType
                    || type instanceof EnumType) {
                parts.add(Numbers.wide(type, columns.get(i), row).toString());
            } else {
                real = false;
                Bytes text = ValueWriter.of(type, columns.get(i).slice(row, row + 1), TextForm.QUOTED, ZoneOffset.UTC)
                        .bytes(0);
                parts.add(new String(text.toArray(), StandardCharsets.ISO_8859_1));
            }
        }
        return parts.isEmpty() ? ALL : new PartitionKey(String.join("-", parts), real);
    }

    @Override
    public int compareTo(PartitionKey other) {
        return id.compareTo(other.id);
    }
}
