package io.mvwatch.engine.query;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.term.Evaluator;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.type.DataType;
import java.util.List;

/** An expression that is ready to run on blocks. */
public final class CompiledExpression {
    private final Term term;
    private final boolean deterministic;
    private final List<Term> inputs;
    private final List<String> names;

    CompiledExpression(Term term, boolean deterministic) {
        this.term = term;
        this.deterministic = deterministic;
        this.inputs = Term.outermost(List.of(term), found -> found.is(Operation.Input.class));
        this.names = Executor.names(inputs);
    }

    public DataType type() {
        return term.type();
    }

    /** The names of the columns that it reads. */
    public List<String> inputs() {
        return names;
    }

    /** Whether it is free of the clock and of chance. */
    public boolean deterministic() {
        return deterministic;
    }

    /** Its value for each row of a block that has its inputs; perhaps a constant or dictionary column. */
    public Column evaluate(Block block) {
        return new Evaluator(inputs, names.stream().map(block::column).toList(), block.rows()).evaluate(term);
    }
}
