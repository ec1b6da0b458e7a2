package io.mvwatch.engine.query;

import io.mvwatch.engine.aggregate.AggregateFunction;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.RowOrder;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.SortKey;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.term.WindowDefinition;
import java.util.List;

/** Computes one window function: holds all rows, sorts them by the window, and adds the result. */
final class Windowing {
    private final Executor executor;
    private final Plan.Windowed plan;
    private final List<Term> needed;
    private final List<Term> columns;
    private final Operation.Over function;

    Windowing(Executor executor, Plan.Windowed plan, List<Term> needed) {
        this.executor = executor;
        this.plan = plan;
        this.needed = needed;
        this.columns = Executor.concat(needed, plan.function().arguments()).stream()
                .filter(term -> !term.equals(plan.function()))
                .distinct()
                .toList();
        this.function = (Operation.Over) plan.function().operation();
    }

    BlockStream open() {
        if (!needed.contains(plan.function())) {
            return executor.open(plan.input(), needed);
        }
        MemoryBudget.Reservation memory = executor.reserve("A window function");
        return Pieces.holding(
                memory,
                () -> BlockStream.of(List.of(
                        compute(memory.collect(Executor.fields(columns), executor.open(plan.input(), columns))))));
    }

    private Block compute(Block unsorted) {
        WindowDefinition window = function.window();
        List<SortKey> partitionKeys = window.partitionBy().stream()
                .map(term -> new SortKey(term, false, false))
                .toList();
        Block rows =
                unsorted.take(RowOrder.chain(List.of(order(partitionKeys, unsorted), order(window.orderBy(), unsorted)))
                        .sort(0, unsorted.rows()));
        Frames frames = new Frames(
                window,
                rows.rows(),
                order(partitionKeys, rows),
                order(window.orderBy(), rows),
                window.orderBy().isEmpty()
                        ? LongColumn.of()
                        : column(rows, window.orderBy().get(0).term()));
        List<Column> arguments =
                function.arguments().stream().map(term -> column(rows, term)).toList();
        AggregateFunction aggregate = function.aggregate();
        Column result = aggregate == null
                ? new Positions(frames, arguments)
                        .compute(function.name(), plan.function().type())
                : new FrameAggregation(aggregate, arguments, frames).compute();
        return new Block(
                Executor.fields(needed),
                needed.stream()
                        .map(term -> term.equals(plan.function()) ? result : column(rows, term))
                        .toList(),
                rows.rows());
    }

    private RowOrder order(List<SortKey> keys, Block block) {
        return RowOrder.chain(
                keys.stream().map(key -> key.order(column(block, key.term()))).toList());
    }

    private Column column(Block block, Term term) {
        return block.column(columns.indexOf(term));
    }
}
