package io.mvwatch.checks.compare.query;

import static java.util.stream.Collectors.toMap;

import com.google.common.io.CountingInputStream;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.format.NativeReader;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.Field;
import java.io.FilterInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The blocks of one query for a replay. It refuses a block that the heap cannot hold, and a result that is too short. */
final class CheckedStream implements BlockStream {
    private static final long LARGEST_BLOCK = Runtime.getRuntime().maxMemory() / 16;

    private record Counted(long rows) {}

    private final Connection connection;
    private final Select query;
    private final Map<String, Field> declared;
    private final long rowsInParts;
    private final CountingInputStream bytes;
    private final BlockStream blocks;
    private long blockStart;
    private long rows;

    CheckedStream(Connection connection, Select query, List<Field> fields, long rowsInParts, boolean largeRows) {
        this.connection = connection;
        this.query = query;
        this.rowsInParts = rowsInParts;
        declared = fields.stream().collect(toMap(Field::name, field -> field));
        bytes = new CountingInputStream(
                largeRows ? connection.streamInSmallBlocks(Sql.print(query)) : connection.stream(Sql.print(query)));
        blocks = new NativeReader(new FilterInputStream(bytes) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                if (bytes.getCount() - blockStart > LARGEST_BLOCK) {
                    throw new LimitException(
                            "The rows are too large to replay: one block takes over " + (LARGEST_BLOCK >> 20) + " MiB");
                }
                return super.read(buffer, offset, length);
            }
        });
    }

    @Override
    public @Nullable Block next() {
        blockStart = bytes.getCount();
        Block block = blocks.next();
        if (block == null) {
            requireWhole();
            return null;
        }
        rows += block.rows();
        // The server strips time zones from the types that it sends, so blocks take those of the catalog.
        return new Block(
                block.fields().stream()
                        .map(field -> declared.getOrDefault(field.name(), field))
                        .toList(),
                block.columns(),
                block.rows());
    }

    @Override
    public void close() {
        blocks.close();
    }

    /** The Native format has no end marker, so a reply that was cut between blocks looks like a whole one. */
    private void requireWhole() {
        if (rows < Math.max(1, rowsInParts)) {
            Select count = query.toBuilder()
                    .items(List.of(SqlTemplate.expression("count() AS rows")))
                    .build();
            long held = connection.rows(Sql.print(count), Counted.class).get(0).rows();
            if (held > rows) {
                throw new QueryFailure(
                        QueryFailure.Kind.CUT,
                        "a read returned " + Figures.count(rows, "row") + " where the table holds " + held);
            }
        }
    }
}
