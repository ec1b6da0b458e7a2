package io.mvwatch.engine.query;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.KeyIndex;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.term.Term;
import java.util.Arrays;
import java.util.List;

/** LIMIT BY and DISTINCT: counts the rows of each key as they pass. */
final class LimitingBy {
    private final Executor executor;
    private final Plan.LimitBy plan;
    private final List<Term> needed;
    private final KeyIndex keys;
    private final MemoryBudget.Reservation memory;
    private long[] seen = new long[16];

    LimitingBy(Executor executor, Plan.LimitBy plan, List<Term> needed) {
        this.executor = executor;
        this.plan = plan;
        this.needed = needed;
        this.keys = new KeyIndex(plan.keys().stream().map(Term::type).toList());
        this.memory = executor.reserve("DISTINCT or LIMIT BY");
    }

    BlockStream open() {
        return Pieces.holding(
                memory,
                () -> executor.open(plan.input(), Executor.concat(needed, plan.keys()))
                        .map(this::limit));
    }

    private Block limit(Block block) {
        int[] ids = keys.add(Executor.columnsFrom(block, needed.size()), block.rows());
        if (seen.length < keys.size()) {
            seen = Arrays.copyOf(seen, Rows.grownLength(seen.length, keys.size()));
        }
        memory.resize(keys.byteSize() + (long) Long.BYTES * seen.length);
        boolean[] keep = new boolean[ids.length];
        for (int row = 0; row < ids.length; row++) {
            long position = seen[ids[row]]++ - plan.offset();
            keep[row] = position >= 0 && position < plan.count();
        }
        return Executor.firstColumns(block, needed.size()).filter(keep);
    }
}
