package io.mvwatch.checks.compare.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedRowsTest {
    private static final List<Field> FIELDS = List.of(new Field("run", Types.INT64));
    private static final List<String> RUN = List.of("run");

    private final List<String> reads = new ArrayList<>();

    @Test
    void rowsThatFitAreReadOnceWhicheverRunComesFirst() {
        SharedRows rows = shared(5, 5);

        IntStream.of(1, 0, 2, 4, 3)
                .forEach(run -> assertThat(read(rows, run, RUN)).contains((long) run));
        assertThat(reads).containsExactly("0..5 [run]");
    }

    @Test
    void fewerRunsAreReadAtOnceUntilTheyFit() {
        SharedRows rows = shared(9, 2);

        IntStream.range(0, 9).forEach(run -> assertThat(read(rows, run, RUN)).contains((long) run));
        assertThat(reads)
                .map(read -> read.replace(" [run]", ""))
                .containsExactly("0..9", "0..4", "0..2", "2..4", "4..6", "6..8", "8..9");
    }

    @Test
    void aRunReadsForItselfIfItComesLateOrNothingFits() {
        SharedRows rows = shared(4, 2);
        read(rows, 0, RUN);
        read(rows, 2, RUN);

        assertThat(read(rows, 1, RUN)).containsExactly(1L);
        assertThat(read(shared(4, 0), 2, RUN)).containsExactly(2L);
    }

    @Test
    void onlyAFurtherColumnCostsAnotherRead() {
        SharedRows rows = shared(3, 3);
        read(rows, 0, RUN);
        read(rows, 0, List.of("other"));
        read(rows, 1, RUN);

        assertThat(reads).containsExactly("0..3 [run]", "0..3 [other, run]");
    }

    /** Each run has one row, its number. */
    private SharedRows shared(int runs, int runsThatFit) {
        return new SharedRows(
                (from, to) -> new Table() {
                    @Override
                    public List<Field> columns() {
                        return FIELDS;
                    }

                    @Override
                    public BlockStream read(List<String> columns, boolean isFinal) {
                        reads.add(from + ".." + to + " " + columns);
                        return BlockStream.of(IntStream.range(from, to)
                                .mapToObj(run -> new Block(FIELDS, List.of(LongColumn.of(run)), 1))
                                .toList());
                    }
                },
                runs,
                (long) runsThatFit * Long.BYTES);
    }

    private static List<Long> read(SharedRows rows, int run, List<String> columns) {
        return rows.forRun(run).read(columns, false).toList().stream()
                .map(block -> block.column(0).getLong(0))
                .toList();
    }
}
