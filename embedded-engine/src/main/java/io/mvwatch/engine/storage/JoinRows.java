package io.mvwatch.engine.storage;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Keys;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** What a table of the engine {@code Join(strictness, kind, keys…)} keeps. */
public record JoinRows(TableSchema schema) {
    static final String TAKE_LAST_ROW = "join_any_take_last_row";

    public List<String> keys() {
        return words().subList(2, words().size());
    }

    /** Its strictness and kind, such as ANY LEFT. */
    public String join() {
        return String.join(" ", words().subList(0, 2)).toUpperCase(Locale.ROOT);
    }

    /** The rows that stay of these, which are in the order of their arrival. */
    Block kept(Block rows) {
        Block present = rows.take(
                Keys.withoutNulls(rows.select(keys()).columns(), rows.rows()).rows());
        if (join().startsWith("ALL") || join().endsWith("RIGHT")) {
            return present;
        }
        int count = present.rows();
        return StoredTable.firstOfEach(
                schema.setting(TAKE_LAST_ROW) == 0
                        ? present
                        : present.take(IntStream.range(0, count)
                                .map(row -> count - 1 - row)
                                .toArray()),
                keys());
    }

    private List<String> words() {
        return schema.clause().arguments().stream()
                .map(word -> word instanceof Expression.Identifier name ? name.name() : Sql.print(word))
                .toList();
    }
}
