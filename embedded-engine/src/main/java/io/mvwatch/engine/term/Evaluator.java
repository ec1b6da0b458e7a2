package io.mvwatch.engine.term;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.ConstantColumn;
import io.mvwatch.engine.function.Arguments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Computes terms over the columns of one block, each at most once. */
public final class Evaluator {
    /** The enclosing block, and for each row here its row there. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Outer(Evaluator evaluator, int[] rows, List<Term> hiddenParameters) {}

    private final Map<Term, Column> known = new HashMap<>();
    private final int rows;
    private final @Nullable Outer outer;

    /** An evaluator that knows each of {@code terms} as the column at the same position. */
    public Evaluator(List<Term> terms, List<Column> columns, int rows) {
        this(terms, columns, rows, null);
    }

    private Evaluator(List<Term> terms, List<Column> columns, int rows, @Nullable Outer outer) {
        this.rows = rows;
        this.outer = outer;
        for (int i = 0; i < terms.size(); i++) {
            known.put(terms.get(i), columns.get(i));
        }
    }

    /** An evaluator of some rows, in ascending order. It knows what this one has computed, and these further terms. */
    public Evaluator keeping(int[] someRows, List<Term> terms, List<Column> columns) {
        if (someRows.length < rows) {
            return new Evaluator(terms, columns, someRows.length, new Outer(this, someRows, List.of()));
        }
        Evaluator same = new Evaluator(terms, columns, rows);
        known.forEach(same.known::putIfAbsent);
        return same;
    }

    public Column evaluate(Term term) {
        Column constant = term.constant();
        if (constant != null) {
            return new ConstantColumn(constant, rows);
        }
        Column column = find(term);
        if (column == null) {
            column = rows == 0
                    ? ColumnBuilder.of(term.type()).build()
                    : ((Operation.Scalar) term.operation())
                            .kernel()
                            .apply(new Arguments(
                                    new Operands(term.arguments()),
                                    term.arguments().size(),
                                    rows));
            known.put(term, column);
        }
        return column;
    }

    private @Nullable Column find(Term term) {
        Column column = known.get(term);
        if (column == null && outer != null && !term.uses(outer.hiddenParameters())) {
            Column whole = outer.evaluator().find(term);
            if (whole != null) {
                column = whole.take(outer.rows());
                known.put(term, column);
            }
        }
        return column;
    }

    private final class Operands implements Arguments.Source {
        private final List<Term> terms;

        Operands(List<Term> terms) {
            this.terms = terms;
        }

        @Override
        public Column evaluate(int index, int @Nullable [] someRows) {
            Evaluator evaluator = someRows == null
                    ? Evaluator.this
                    : new Evaluator(
                            List.of(), List.of(), someRows.length, new Outer(Evaluator.this, someRows, List.of()));
            return evaluator.evaluate(terms.get(index));
        }

        @Override
        public Column applyLambda(int index, List<Column> values, int[] ownerRows) {
            Term lambda = terms.get(index);
            List<Term> parameters = ((Operation.Lambda) lambda.operation()).parameters();
            return new Evaluator(parameters, values, ownerRows.length, new Outer(Evaluator.this, ownerRows, parameters))
                    .evaluate(lambda.arguments().get(0));
        }
    }
}
