package io.mvwatch.engine.query;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.term.Evaluator;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.type.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/** WHERE. As in ClickHouse, the columns of a subquery that the condition does not need are computed only for the rows that pass. */
final class Filtering {
    /** Terms that are computed from those which the step below provides. */
    private record Terms(List<Term> inputs, List<Term> outputs) {
        static Terms over(Plan plan, List<Term> outputs) {
            return new Terms(Executor.provided(plan, outputs), outputs);
        }

        List<Column> evaluate(Evaluator evaluator) {
            return outputs.stream().map(evaluator::evaluate).toList();
        }
    }

    /** What one projection computes before the rows are chosen, and after. */
    private record Step(Terms before, Terms after) {}

    private final List<Field> fields;

    /** From the lowest to the filter itself. */
    private final Deque<Step> steps = new ArrayDeque<>();

    private Filtering(List<Term> needed) {
        fields = Executor.fields(needed);
    }

    static BlockStream open(Executor executor, Plan.Filter filter, List<Term> needed) {
        Filtering filtering = new Filtering(needed);
        Plan plan = filter.input();
        Step step = new Step(Terms.over(plan, List.of(filter.condition())), Terms.over(plan, needed));
        filtering.steps.push(step);
        while (plan instanceof Plan.Project project && canWait(definitions(project, step.after()))) {
            plan = project.input();
            step = new Step(
                    Terms.over(plan, definitions(project, step.before())),
                    Terms.over(plan, definitions(project, step.after())));
            filtering.steps.push(step);
        }
        return executor.open(
                        plan,
                        Executor.concat(step.before().inputs(), step.after().inputs()))
                .map(filtering::apply);
    }

    private static List<Term> definitions(Plan.Project project, Terms above) {
        return above.inputs().stream()
                .map(term -> Objects.requireNonNull(project.outputs().get(term)))
                .toList();
    }

    /** The value of a function such as rowNumberInAllBlocks depends on the other rows. */
    private static boolean canWait(List<Term> terms) {
        return Term.outermost(
                        terms,
                        term -> term.operation() instanceof Operation.Scalar scalar
                                && scalar.purity() != Operation.Purity.FOLDABLE)
                .isEmpty();
    }

    private Block apply(Block block) {
        int count = steps.getFirst().before().inputs().size();
        List<Column> columns = block.columns().subList(0, count);
        Deque<Evaluator> evaluators = new ArrayDeque<>();
        for (Step step : steps) {
            evaluators.add(new Evaluator(step.before().inputs(), columns, block.rows()));
            columns = step.before().evaluate(evaluators.getLast());
        }
        int[] rows = Rows.where(Columns.truth(columns.get(0)), true);
        columns = Executor.columnsFrom(block, count);
        columns = rows.length == block.rows() ? columns : Columns.take(columns, rows);
        for (Step step : steps) {
            columns = step.after()
                    .evaluate(evaluators.pop().keeping(rows, step.after().inputs(), columns));
        }
        return new Block(fields, columns, rows.length);
    }
}
