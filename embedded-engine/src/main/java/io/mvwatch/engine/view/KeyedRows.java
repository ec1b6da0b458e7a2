package io.mvwatch.engine.view;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.KeyIndex;
import io.mvwatch.engine.column.Keys;
import io.mvwatch.engine.column.RowOrder;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.text.IpText;
import io.mvwatch.engine.type.DataType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The rows of a dictionary or a Join table with their index. The keys are the first columns. */
record KeyedRows(Block rows, BiFunction<List<Column>, Integer, int[]> index) {
    private static final int ADDRESS_BITS = 128;
    private static final int IPV4_BITS = 32;

    int[] find(List<Column> keys, int count) {
        return index.apply(keys, count);
    }

    /** One row for each key: its first, or its last. */
    static KeyedRows byKey(Block rows, int keys, boolean lastWins) {
        KeyIndex index = index(rows, keys);
        Keys present = Keys.withoutNulls(rows.columns().subList(0, keys), rows.rows());
        int[] ids = index.add(present.columns(), present.rows().length);
        int[] chosen = new int[index.size()];
        for (int i = 0; i < ids.length; i++) {
            int row = lastWins ? i : ids.length - 1 - i;
            chosen[ids[row]] = present.rows()[row];
        }
        return new KeyedRows(rows.take(chosen), (sought, count) -> ids(index, sought, count));
    }

    /** The keys are followed by the two ends of a range, where NULL is no bound. Of several ranges the least wins. */
    static KeyedRows byRange(Block rows, int keys) {
        KeyIndex index = index(rows, keys);
        int[] ids = index.add(rows.columns().subList(0, keys), rows.rows());
        DataType type = rows.type(keys).unwrapped();
        Column starts = rows.column(keys);
        Column ends = rows.column(keys + 1);
        Map<Integer, List<Integer>> ranges = new HashMap<>();
        for (int row : RowOrder.chain(List.of(
                        RowOrder.of(rows.type(keys), starts, starts, -1), RowOrder.of(rows.type(keys + 1), ends)))
                .sort(0, rows.rows())) {
            ranges.computeIfAbsent(ids[row], id -> new ArrayList<>()).add(row);
        }
        return new KeyedRows(rows, (sought, count) -> {
            int[] found = ids(index, sought.subList(0, keys), count);
            RowOrder fromStart = RowOrder.of(type, sought.get(keys), starts.withoutNulls(), 1);
            RowOrder fromEnd = RowOrder.of(type, sought.get(keys), ends.withoutNulls(), 1);
            return IntStream.range(0, count)
                    .map(row -> ranges.getOrDefault(found[row], List.of()).stream()
                            .filter(range -> (starts.isNull(range) || fromStart.compare(row, range) >= 0)
                                    && (ends.isNull(range) || fromEnd.compare(row, range) <= 0))
                            .findFirst()
                            .orElse(-1))
                    .toArray();
        });
    }

    /** The key is a network in CIDR notation, and the longest prefix of an IPv6 address wins. */
    static KeyedRows byPrefix(Block rows) {
        SortedMap<Integer, Map<BigInteger, Integer>> byHostBits = new TreeMap<>();
        for (int row = 0; row < rows.rows(); row++) {
            String network = rows.column(0).getString(row);
            String[] parts = network.split("/", 2);
            boolean isV4 = !network.contains(":");
            Bytes address = IpText.parseV6(isV4 ? "::ffff:" + parts[0] : parts[0]);
            if (address == null || (parts.length > 1 && !parts[1].matches("\\d{1,3}"))) {
                throw new ExecutionException("The key '" + network + "' of a dictionary is not a network");
            }
            int hostBits =
                    parts.length == 1 ? 0 : Math.max(0, (isV4 ? IPV4_BITS : ADDRESS_BITS) - Integer.parseInt(parts[1]));
            byHostBits.computeIfAbsent(hostBits, bits -> new HashMap<>()).putIfAbsent(prefix(address, hostBits), row);
        }
        return new KeyedRows(
                rows,
                (sought, count) -> IntStream.range(0, count)
                        .map(row -> byHostBits.entrySet().stream()
                                .map(networks -> networks.getValue()
                                        .get(prefix(sought.get(0).getBytes(row), networks.getKey())))
                                .filter(Objects::nonNull)
                                .findFirst()
                                .orElse(-1))
                        .toArray());
    }

    private static BigInteger prefix(Bytes address, int hostBits) {
        return new BigInteger(1, address.toArray()).shiftRight(hostBits);
    }

    private static KeyIndex index(Block rows, int keys) {
        return new KeyIndex(rows.fields().stream()
                .limit(keys)
                .map(field -> field.type().unwrapped())
                .toList());
    }

    private static int[] ids(KeyIndex index, List<Column> sought, int count) {
        Keys present = Keys.withoutNulls(sought, count);
        int[] found = index.find(present.columns(), present.rows().length);
        int[] ids = new int[count];
        Arrays.fill(ids, -1);
        for (int i = 0; i < found.length; i++) {
            ids[present.rows()[i]] = found[i];
        }
        return ids;
    }
}
