package io.mvwatch.checks.compare.run;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.type.Field;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One table's rows for the runs of a {@link SplitReplay}, read for as many runs at once as fit into a limit. A target has
 * few granules, and ClickHouse would unpack the same ones again for each run. A run is given the rows of the others too.
 */
final class SharedRows {
    /** Gives the table with the rows of the runs from {@code from} up to, not including, {@code to}. */
    @FunctionalInterface
    interface Source {
        Table ofRuns(int from, int to);
    }

    private record Held(int from, int to, Set<String> columns, boolean isFinal, List<Block> blocks) {}

    private final Source source;
    private final int runs;
    private final long mostBytes;
    private int runsAtOnce;
    private @Nullable Held held;

    SharedRows(Source source, int runs, long mostBytes) {
        this.source = source;
        this.runs = runs;
        this.mostBytes = mostBytes;
        runsAtOnce = runs;
    }

    Table forRun(int run) {
        Table own = source.ofRuns(run, run + 1);
        return new Table() {
            @Override
            public List<Field> columns() {
                return own.columns();
            }

            @Override
            public boolean inAsterisk(String column) {
                return own.inAsterisk(column);
            }

            @Override
            public BlockStream read(List<String> columns, boolean isFinal) {
                return shared(run, columns, isFinal).map(BlockStream::of).orElseGet(() -> own.read(columns, isFinal));
            }
        };
    }

    /** Empty where the run has to read for itself. */
    private synchronized Optional<List<Block>> shared(int run, List<String> columns, boolean isFinal) {
        Set<String> wanted = new LinkedHashSet<>(columns);
        // Runs may overtake one another, so a read starts with the first whose rows have not been held.
        int from = 0;
        if (held != null) {
            if (run < held.from() || isFinal != held.isFinal()) {
                return Optional.empty();
            } else if (run < held.to() && held.columns().containsAll(columns)) {
                return Optional.of(held.blocks());
            }
            from = run < held.to() ? held.from() : held.to();
            wanted.addAll(held.columns());
            held = null;
        }
        while (runsAtOnce > 1) {
            from = Math.max(from, run + 1 - runsAtOnce);
            int to = Math.min(runs, from + runsAtOnce);
            Optional<List<Block>> blocks = withinLimit(source.ofRuns(from, to).read(List.copyOf(wanted), isFinal));
            if (blocks.isPresent()) {
                held = new Held(from, to, wanted, isFinal, blocks.get());
                return blocks;
            }
            runsAtOnce = (to - from) / 2;
        }
        return Optional.empty();
    }

    private Optional<List<Block>> withinLimit(BlockStream rows) {
        try (rows) {
            List<Block> blocks = new ArrayList<>();
            long bytes = 0;
            for (Block block = rows.next(); block != null; block = rows.next()) {
                bytes += block.byteSize();
                if (bytes > mostBytes) {
                    return Optional.empty();
                }
                blocks.add(block);
            }
            return Optional.of(blocks);
        } catch (LimitException blockTooLarge) {
            return Optional.empty();
        }
    }
}
