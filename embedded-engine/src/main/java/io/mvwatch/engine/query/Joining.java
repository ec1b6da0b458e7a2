package io.mvwatch.engine.query;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.plan.JoinMode;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.term.Evaluator;
import io.mvwatch.engine.term.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A hash join: holds the right side and streams the left. A missing side has default values. */
final class Joining implements BlockStream {
    private static final int PAIRS_PER_STEP = 1 << 14;

    private final Plan.Join plan;
    private final List<Term> needed;
    private final List<Term> leftColumns;
    private final List<Term> rightColumns;
    private final JoinTable right;
    private final BlockStream left;
    private final boolean[] matchedRight;
    private @Nullable Block block;
    private int[] keys = new int[0];
    private int position;
    private boolean finished;

    private Joining(Executor executor, Plan.Join plan, List<Term> needed, MemoryBudget.Reservation memory) {
        this.plan = plan;
        this.needed = needed;
        List<Term> used = Executor.concat(needed, plan.conditions());
        leftColumns = Term.outermost(used, plan.left().provides()::contains);
        rightColumns = Term.outermost(used, plan.right().provides()::contains);
        List<Term> rightSide = Executor.concat(rightColumns, plan.rightKeys());
        right = new JoinTable(
                memory.collect(Executor.fields(rightSide), executor.open(plan.right(), rightSide)), plan.rightKeys());
        memory.resize(right.byteSize());
        matchedRight = new boolean[right.rows().rows()];
        left = executor.open(plan.left(), Executor.concat(leftColumns, plan.leftKeys()));
    }

    static BlockStream open(Executor executor, Plan.Join plan, List<Term> needed) {
        MemoryBudget.Reservation memory = executor.reserve("The right side of a join");
        return Pieces.holding(memory, () -> new Joining(executor, plan, needed, memory));
    }

    @Override
    public @Nullable Block next() {
        while (block == null || position == keys.length) {
            block = finished ? null : left.next();
            if (block == null) {
                return finish();
            }
            keys = right.find(Executor.columnsFrom(block, leftColumns.size()), block.rows());
            position = 0;
        }
        int from = position;
        int pairs = 0;
        while (position < keys.length && pairs < PAIRS_PER_STEP) {
            pairs += candidates(position++);
        }
        return join(block, from, position, pairs);
    }

    @Override
    public void close() {
        left.close();
    }

    private int candidates(int leftRow) {
        int count = right.count(keys[leftRow]);
        boolean firstDecides =
                plan.conditions().isEmpty() && (plan.mode().takesFirstMatchOnly() || plan.mode() == JoinMode.ANTI_LEFT);
        return firstDecides ? Math.min(count, 1) : count;
    }

    private Block join(Block leftBlock, int from, int to, int pairs) {
        int[] leftRows = new int[pairs];
        int[] rightRows = new int[pairs];
        int pair = 0;
        for (int row = from; row < to; row++) {
            for (int i = 0, count = candidates(row); i < count; i++) {
                leftRows[pair] = row;
                rightRows[pair++] = right.row(keys[row], i);
            }
        }
        boolean[] passes = test(leftBlock, leftRows, rightRows);
        int[] leftChosen = new int[pairs + to - from];
        int[] rightChosen = new int[leftChosen.length];
        int chosen = 0;
        pair = 0;
        for (int row = from; row < to; row++) {
            boolean matched = false;
            for (; pair < pairs && leftRows[pair] == row; pair++) {
                if (passes[pair] && gives(rightRows[pair], matched)) {
                    matchedRight[rightRows[pair]] = true;
                    leftChosen[chosen] = row;
                    rightChosen[chosen++] = rightRows[pair];
                }
                matched |= passes[pair];
            }
            if (!matched && plan.mode().keepsUnmatchedLeft()) {
                leftChosen[chosen] = row;
                rightChosen[chosen++] = -1;
            }
        }
        int[] taken = Arrays.copyOf(leftChosen, chosen);
        return output(index -> leftBlock.column(index).take(taken), Arrays.copyOf(rightChosen, chosen));
    }

    private boolean gives(int rightRow, boolean leftRowMatchedBefore) {
        return switch (plan.mode()) {
            case INNER, LEFT, RIGHT, FULL -> true;
            case ANY_LEFT, SEMI_LEFT -> !leftRowMatchedBefore;
            case ANY_INNER -> !matchedRight[rightRow];
            case ANTI_LEFT -> false;
        };
    }

    /** Whether each pair passes every condition. */
    private boolean[] test(Block leftBlock, int[] leftRows, int[] rightRows) {
        boolean[] passes = new boolean[leftRows.length];
        Arrays.fill(passes, true);
        if (!plan.conditions().isEmpty()) {
            List<Column> columns =
                    new ArrayList<>(Columns.take(leftBlock.columns().subList(0, leftColumns.size()), leftRows));
            columns.addAll(Columns.take(right.rows().columns(), rightRows));
            Evaluator evaluator = new Evaluator(Executor.concat(leftColumns, rightColumns), columns, passes.length);
            for (Term condition : plan.conditions()) {
                boolean[] truth = Columns.truth(evaluator.evaluate(condition));
                for (int pair = 0; pair < passes.length; pair++) {
                    passes[pair] &= truth[pair];
                }
            }
        }
        return passes;
    }

    private @Nullable Block finish() {
        boolean due = !finished && plan.mode().keepsUnmatchedRight();
        finished = true;
        if (!due) {
            return null;
        }
        int[] unmatched = Rows.where(matchedRight, false);
        return output(index -> Columns.defaults(leftColumns.get(index).type(), unmatched.length), unmatched);
    }

    private Block output(IntFunction<Column> leftColumn, int[] rightRows) {
        return new Block(
                Executor.fields(needed),
                needed.stream()
                        .map(term -> leftColumns.contains(term)
                                ? leftColumn.apply(leftColumns.indexOf(term))
                                : Columns.takeOrDefault(
                                        term.type(), right.rows().column(rightColumns.indexOf(term)), rightRows))
                        .toList(),
                rightRows.length);
    }
}
