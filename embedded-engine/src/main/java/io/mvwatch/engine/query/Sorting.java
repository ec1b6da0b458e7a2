package io.mvwatch.engine.query;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.RowOrder;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.term.SortKey;
import io.mvwatch.engine.term.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** ORDER BY. Under a LIMIT it keeps only the rows that can still be among the first. */
final class Sorting {
    private static final int SPARE_ROWS = 1 << 15;

    private final Executor executor;
    private final Plan.Sort plan;
    private final List<Term> needed;
    private final List<Term> columns;
    private final MemoryBudget.Reservation memory;
    private final List<Block> held = new ArrayList<>();
    private long heldRows;

    Sorting(Executor executor, Plan.Sort plan, List<Term> needed) {
        this.executor = executor;
        this.plan = plan;
        this.needed = needed;
        this.columns = Executor.concat(
                        needed, plan.keys().stream().map(SortKey::term).toList())
                .stream()
                .distinct()
                .toList();
        this.memory = executor.reserve("ORDER BY");
    }

    BlockStream open() {
        return Pieces.holding(memory, () -> {
            // Rows that are sure not to fit are refused before any is made.
            memory.resize(Columns.leastBytes(Executor.fields(columns), plan.leastRows()));
            memory.resize(0);
            executor.open(plan.input(), columns).forEach(this::hold);
            return BlockStream.of(List.of(Executor.firstColumns(sortHeld(), needed.size())));
        });
    }

    private void hold(Block block) {
        held.add(memory.keep(block));
        heldRows += block.rows();
        if ((heldRows - SPARE_ROWS) / 2 > plan.limit()) {
            Block first = sortHeld();
            memory.resize(0);
            held.add(memory.keep(first));
            heldRows = first.rows();
        }
    }

    private Block sortHeld() {
        Block all = Block.concat(Executor.fields(columns), held);
        held.clear();
        int[] order = RowOrder.chain(plan.keys().stream()
                        .map(key -> key.order(all.column(columns.indexOf(key.term()))))
                        .toList())
                .sort(0, all.rows());
        return all.take(Arrays.copyOf(order, (int) Math.min(order.length, plan.limit())));
    }
}
