package io.mvwatch.engine.query;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.plan.PlannedQuery;
import io.mvwatch.engine.source.NumbersTable;
import io.mvwatch.engine.term.Evaluator;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.type.Field;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Runs a plan. Each step is asked for the terms that its consumer wants, and asks its inputs only
 * for what those need, so unused columns are never computed or read.
 */
final class Executor {
    private final MemoryBudget memory;

    private final int scanRows;

    Executor(long memoryLimit) {
        this(memoryLimit, Pieces.ROWS);
    }

    Executor(long memoryLimit, int scanRows) {
        this.memory = new MemoryBudget(memoryLimit);
        this.scanRows = scanRows;
    }

    static List<String> names(List<Term> inputs) {
        return inputs.stream()
                .map(input -> ((Operation.Input) input.operation()).name())
                .toList();
    }

    /** Between steps columns go by position, not by name. */
    static List<Field> fields(List<Term> terms) {
        return terms.stream().map(term -> new Field("", term.type())).toList();
    }

    static List<Term> concat(List<Term> first, List<Term> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    static Block firstColumns(Block block, int count) {
        return new Block(block.fields().subList(0, count), block.columns().subList(0, count), block.rows());
    }

    static List<Column> columnsFrom(Block block, int first) {
        return block.columns().subList(first, block.columns().size());
    }

    /** The terms of a step from which the wanted ones are computed. */
    static List<Term> provided(Plan plan, List<Term> wanted) {
        Set<Term> provided = plan.provides();
        return Term.outermost(wanted, term -> term.constant() == null && provided.contains(term));
    }

    QueryResult run(PlannedQuery query) {
        List<Field> fields = query.fields();
        return new QueryResult(
                fields,
                open(query.plan(), query.terms()).map(block -> new Block(fields, block.columns(), block.rows())),
                memory,
                query.plan().leastRows());
    }

    MemoryBudget.Reservation reserve(String holder) {
        return memory.reserve(holder);
    }

    /** Blocks that have one column for each wanted term. Nothing is read before the first is asked for. */
    BlockStream open(Plan plan, List<Term> wanted) {
        List<Term> needed = provided(plan, wanted);
        BlockStream stream = produce(plan, needed);
        if (needed.equals(wanted)) {
            return stream;
        }
        List<Field> fields = fields(wanted);
        return stream.map(block -> {
            Evaluator evaluator = new Evaluator(needed, block.columns(), block.rows());
            return new Block(fields, wanted.stream().map(evaluator::evaluate).toList(), block.rows());
        });
    }

    private BlockStream produce(Plan plan, List<Term> needed) {
        if (plan instanceof Plan.Scan scan) {
            List<String> names = names(needed);
            Supplier<BlockStream> rows = () -> scan.table() instanceof NumbersTable numbers
                    ? numbers.read(scanRows)
                    : scan.table().read(names, scan.isFinal());
            return new Pieces(List.of(() -> rows.get().map(block -> block.select(names))), () -> {}, scanRows);
        } else if (plan instanceof Plan.Project project) {
            return open(
                    project.input(),
                    needed.stream()
                            .map(term ->
                                    Objects.requireNonNull(project.outputs().get(term)))
                            .toList());
        } else if (plan instanceof Plan.Filter filter) {
            return Filtering.open(this, filter, needed);
        } else if (plan instanceof Plan.Union union) {
            return new Pieces(
                    union.branches().stream()
                            .<Supplier<BlockStream>>map(branch -> () -> open(branch, needed))
                            .toList(),
                    () -> {},
                    scanRows);
        } else if (plan instanceof Plan.Limit limit) {
            return new Limiting(open(limit.input(), needed), limit.offset(), limit.count());
        } else if (plan instanceof Plan.LimitBy limit) {
            return new LimitingBy(this, limit, needed).open();
        } else if (plan instanceof Plan.Sort sort) {
            return new Sorting(this, sort, needed).open();
        } else if (plan instanceof Plan.Unnest unnest) {
            return new Unnesting(this, unnest, needed).open();
        } else if (plan instanceof Plan.Aggregate aggregate) {
            return new Grouping(this, aggregate, needed).open();
        } else if (plan instanceof Plan.Windowed windowed) {
            return new Windowing(this, windowed, needed).open();
        }
        return Joining.open(this, (Plan.Join) plan, needed);
    }
}
