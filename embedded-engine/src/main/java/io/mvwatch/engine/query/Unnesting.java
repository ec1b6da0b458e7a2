package io.mvwatch.engine.query;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.term.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** ARRAY JOIN and arrayJoin. */
final class Unnesting {
    private final Executor executor;
    private final Plan.Unnest plan;
    private final List<Term> needed;
    private final List<Term> columns;

    Unnesting(Executor executor, Plan.Unnest plan, List<Term> needed) {
        this.executor = executor;
        this.plan = plan;
        this.needed = needed;
        this.columns = Executor.concat(
                needed.stream()
                        .map(term -> plan.arrays().getOrDefault(term, term))
                        .toList(),
                List.copyOf(plan.arrays().values()));
    }

    BlockStream open() {
        return Pieces.of(() -> executor.open(plan.input(), columns).map(this::unnest));
    }

    private Block unnest(Block block) {
        ArrayColumn shape = (ArrayColumn) block.column(needed.size()).flat();
        for (Column other : Executor.columnsFrom(block, needed.size() + 1)) {
            if (!Arrays.equals(shape.offsets(), ((ArrayColumn) other.flat()).offsets())) {
                throw new ExecutionException("The arrays of one ARRAY JOIN differ in length");
            }
        }
        int[] owners = plan.keepsEmpty() ? positions(shape, true) : shape.ownerRows();
        List<Column> result = new ArrayList<>();
        for (int i = 0; i < needed.size(); i++) {
            if (plan.arrays().containsKey(needed.get(i))) {
                Column elements = ((ArrayColumn) block.column(i).flat()).elements();
                result.add(
                        elements.size() == owners.length
                                ? elements
                                : Columns.takeOrDefault(needed.get(i).type(), elements, positions(shape, false)));
            } else {
                result.add(block.column(i).take(owners));
            }
        }
        return new Block(Executor.fields(needed), result, owners.length);
    }

    /** For each row of a LEFT ARRAY JOIN its input row, or else its element, -1 for an empty array. */
    private static int[] positions(ArrayColumn arrays, boolean ofRows) {
        IntStream.Builder positions = IntStream.builder();
        for (int row = 0; row < arrays.size(); row++) {
            if (arrays.length(row) == 0) {
                positions.add(ofRows ? row : -1);
            }
            for (int element = arrays.start(row); element < arrays.end(row); element++) {
                positions.add(ofRows ? row : element);
            }
        }
        return positions.build().toArray();
    }
}
