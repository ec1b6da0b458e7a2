package io.mvwatch.engine.query;

import io.mvwatch.engine.aggregate.Accumulator;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.KeyIndex;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.Term;
import java.util.List;

/** GROUP BY, for the aggregates that somebody needs. */
final class Grouping {
    private final Executor executor;
    private final Plan.Aggregate plan;
    private final List<Term> needed;
    private final List<Term> aggregates;
    private final List<Accumulator> accumulators;
    private final KeyIndex keys;
    private final MemoryBudget.Reservation memory;

    Grouping(Executor executor, Plan.Aggregate plan, List<Term> needed) {
        this.executor = executor;
        this.plan = plan;
        this.needed = needed;
        this.aggregates = needed.stream().filter(plan.aggregates()::contains).toList();
        this.accumulators = aggregates.stream()
                .map(term -> ((Operation.Aggregate) term.operation()).function().accumulator())
                .toList();
        this.keys = new KeyIndex(plan.keys().stream().map(Term::type).toList());
        this.memory = executor.reserve("GROUP BY");
    }

    BlockStream open() {
        List<Term> columns = Executor.concat(
                plan.keys(),
                aggregates.stream().flatMap(term -> term.arguments().stream()).toList());
        return Pieces.holding(memory, () -> {
            executor.open(plan.input(), columns).forEach(this::add);
            return BlockStream.of(List.of(finish()));
        });
    }

    private void add(Block block) {
        int next = plan.keys().size();
        int[] groups =
                next == 0 ? new int[block.rows()] : keys.add(block.columns().subList(0, next), block.rows());
        long bytes = keys.byteSize();
        for (int i = 0; i < aggregates.size(); i++) {
            int count = aggregates.get(i).arguments().size();
            accumulators
                    .get(i)
                    .add(
                            block.columns().subList(next, next + count).stream()
                                    .map(Column::flat)
                                    .toList(),
                            groups,
                            groupCount());
            bytes += accumulators.get(i).byteSize();
            next += count;
        }
        memory.resize(bytes);
    }

    private int groupCount() {
        return plan.keys().isEmpty() ? 1 : keys.size();
    }

    private Block finish() {
        List<Column> values = keys.keys();
        return new Block(
                Executor.fields(needed),
                needed.stream()
                        .map(term -> aggregates.contains(term)
                                ? accumulators.get(aggregates.indexOf(term)).result(groupCount())
                                : values.get(plan.keys().indexOf(term)))
                        .toList(),
                groupCount());
    }
}
