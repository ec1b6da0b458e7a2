package io.mvwatch.engine.term;

import io.mvwatch.engine.aggregate.AggregateFunction;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.function.Kernel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Term} does with its arguments. */
public sealed interface Operation {
    /** A column of a table, a subquery or an ARRAY JOIN. */
    record Input(String name) implements Operation {}

    /** A value, as a column of one row. */
    record Constant(Column single) implements Operation {}

    /** A scalar function. A pure one gives the same result whenever its arguments are the same. */
    record Scalar(Kernel kernel, Purity purity) implements Operation {}

    /** A lambda; the term's only argument is its body. */
    record Lambda(List<Term> parameters) implements Operation {}

    /** A lambda's parameter. */
    record Parameter() implements Operation {}

    /** {@code arrayJoin}. */
    record Unnest() implements Operation {}

    /** An aggregate over the rows of a group. */
    record Aggregate(String name, AggregateFunction function) implements Operation {}

    /** A function over a window; {@code aggregate} is null for a ranking or navigation function. */
    record Over(String name, @Nullable AggregateFunction aggregate, List<Term> arguments, WindowDefinition window)
            implements Operation {}

    /** When a scalar function may be computed. */
    enum Purity {
        /** At any time, also before any row is read. */
        FOLDABLE,
        /** Only while the query runs. */
        DEFERRED,
        /** Only once for each row, since it gives another result each time. */
        RANDOM
    }
}
