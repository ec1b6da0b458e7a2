package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.KeyIndex;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.RowOrder;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.Types;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A Nested whose name ends in Map: SummingMergeTree sums its other members by its first. */
record SummedMap(List<Field> members) {
    private static final Pattern FURTHER_KEY = Pattern.compile(".*(ID|Key|Type)");

    static boolean fits(List<Field> members) {
        if (members.stream()
                .skip(1)
                .anyMatch(member -> FURTHER_KEY.matcher(member.name()).matches())) {
            throw new UnsupportedException("summing a Nested map by several keys");
        }
        DataType key = Types.elementOf(members.get(0).type()).plain();
        return members.size() > 1
                && (key.isInteger()
                        || key.isString()
                        || key.isDate()
                        || key instanceof DateTimeType
                        || key instanceof EnumType
                        || key == Types.IPV4)
                && members.stream()
                        .skip(1)
                        .allMatch(member ->
                                Types.elementOf(member.type()).unwrapped().isNumber());
    }

    /** Puts each group's entries into the result: in the order of their keys, and without those that sum to zero. */
    Block sum(Block rows, int[] groups, Block result) {
        ArrayColumn keys = arrays(rows, 0);
        int[] owners = Rows.take(groups, keys.ownerRows());
        KeyIndex entries = new KeyIndex(List.of(Types.INT64, element(0)));
        int[] entryOf = entries.add(
                List.of(new LongColumn(Arrays.stream(owners).asLongStream().toArray()), keys.elements()),
                owners.length);
        List<Column> found = entries.keys();
        List<Column> sums = IntStream.range(1, members.size())
                .mapToObj(i -> Sums.of(element(i), arrays(rows, i).elements(), entryOf, entries.size()))
                .toList();
        boolean[] nonZero = Sums.anyNonZero(sums, entries.size());
        RowOrder order =
                RowOrder.chain(List.of(RowOrder.of(Types.INT64, found.get(0)), RowOrder.of(element(0), found.get(1))));
        int[] kept = Arrays.stream(order.sort(0, entries.size()))
                .filter(entry -> nonZero[entry])
                .toArray();
        int[] offsets = new int[result.rows() + 1];
        for (int entry : kept) {
            offsets[(int) found.get(0).getLong(entry) + 1]++;
        }
        Arrays.parallelPrefix(offsets, Integer::sum);
        Block summed = result;
        for (int i = 0; i < members.size(); i++) {
            summed = summed.with(
                    members.get(i), new ArrayColumn((i == 0 ? found.get(1) : sums.get(i - 1)).take(kept), offsets));
        }
        return summed;
    }

    private DataType element(int member) {
        return Types.elementOf(members.get(member).type());
    }

    private ArrayColumn arrays(Block rows, int member) {
        return (ArrayColumn) rows.column(members.get(member).name()).flat();
    }
}
